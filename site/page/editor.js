// The rules beside the board. Each pause in the typing saves them, and the table reloads as it does for any editor.

/** @import {View} from "../../crates/web/page/types.js" */
import { StreamLanguage } from "@codemirror/language";
import { scheme } from "@codemirror/legacy-modes/mode/scheme";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { basicSetup, EditorView } from "codemirror";

import { get, post } from "../../crates/web/page/api.js";
import { hasChanged, make, part } from "../../crates/web/page/dom.js";
import { openFiles } from "../../crates/web/page/library.js";
import { complain } from "../../crates/web/page/notice.js";
import { onChange, view as latest } from "../../crates/web/page/table.js";

/** In milliseconds. */
const PAUSE = 300;

/** @typedef {{batch: string, name: string, text: string}} Rules */

const pane = make("section", { id: "rules-editor", ariaLabel: "Rules", hidden: true });
/** @type {{editor: EditorView, name: string} | null} */
let open = null;

/**
 * Those of a table, if they are a file that was opened by itself.
 * @param {string} key
 * @returns {Promise<Rules | null>}
 */
export const ownRules = (key) => get(`tables/${key}/rules`);

/** @param {Rules} rules */
function edit({ batch, name, text }) {
  let timer = 0;
  const saver = EditorView.updateListener.of(({ docChanged, state }) => {
    if (!docChanged) return;
    clearTimeout(timer);
    timer = setTimeout(
      () => post(`files/${batch}/${encodeURIComponent(name)}`, new Blob([state.doc.toString()])).catch(complain),
      PAUSE,
    );
  });
  return {
    name,
    editor: new EditorView({
      doc: text,
      parent: pane,
      extensions: [basicSetup, EditorView.lineWrapping, StreamLanguage.define(scheme), lintGutter(), saver],
    }),
  };
}

/** @param {View} view */
function markErrors({ stage, state }) {
  if (!open) return;
  const [{ editor, name }, reports] = [open, [...state.errors, ...stage.warnings]];
  const marks = reports.flatMap(({ isError, message, source }) => {
    const number = Number(source.find(({ place }) => place.startsWith(`${name}:`))?.place.slice(name.length + 1));
    if (!(number <= editor.state.doc.lines)) return [];
    const { from, to } = editor.state.doc.line(number);
    return [{ from, to, message, severity: /** @type {"error" | "warning"} */ (isError ? "error" : "warning") }];
  });
  if (hasChanged(editor.dom, reports)) editor.dispatch(setDiagnostics(editor.state, marks));
}

/** @param {View} view */
async function enter({ key }) {
  const rules = await ownRules(key);
  if (latest?.key !== key) return;
  open?.editor.destroy();
  open = rules && edit(rules);
  pane.hidden = !open;
  markErrors(latest);
}

/** @param {string} name */
const begin = async (name) =>
  openFiles([new File([await (await fetch(`starts/${name}`)).blob()], name.replace("/", "-"))]);

const starts = make(
  "select",
  { ariaLabel: "Write a game" },
  new Option("Write a game…"),
  ...STARTS.map((name) => new Option(name)),
);
starts.onchange = () => {
  begin(starts.value).catch(complain);
  starts.selectedIndex = 0;
};
starts.className = "in-library";
part("open").before(starts);
part("table").prepend(pane);
onChange((view, before) => (before ? markErrors(view) : enter(view).catch(complain)));
if (latest) enter(latest).catch(complain);
