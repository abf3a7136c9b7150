//! `zrf lsp`, through its protocol.

mod editor;

use std::fs;

use serde_json::{Value, json};

use self::editor::{Editor, bytes, position};
use crate::games::{RACE, STEP, race_including};
use crate::support::{assert_contains, edited};

const FILE: &str = "schön game.zrf";

/// Most lines that are asked about have characters of two, three and four bytes before the cursor.
const GAME: &str = r#"; Goes one step. $1: the direction.
(define step ($1 (verify empty?) add))
(define man (piece (name $1) (help "é€🎲 walks") (moves (step n) (step e))))

(game
  (title "Race é€🎲") (players White Black)
  (turn-order White Black)
  (board
    (grid
      (start-rectangle 0 0 9 9)
      (dimensions ("a/b/c" (9 0)) ("3/2/1" (0 9)))
      (directions (n 0 -1) (e 1 0)))
    (zone (name home) (players White Black) (positions c3)))
  (man Läufer)
  (piece (name King) (help "é€🎲") (moves (n (verify (not-in-zone? home)) add)))
  (board-setup (White (Läufer a1) (King b1)) (Black (Läufer c1)))
  (win-condition (White Black) (absolute-config Läufer (home))))
"#;

fn editing(text: &str) -> Editor {
    let mut editor = Editor::new();
    editor.edit(FILE, text);
    editor
}

fn field<'a>(items: &'a Value, key: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn starts(locations: &Value) -> Vec<Value> {
    locations.as_array().unwrap().iter().map(|location| location["range"]["start"].clone()).collect()
}

#[test]
fn diagnostics_follow_the_unsaved_buffer() {
    let mut editor = editing(GAME);
    assert_eq!(editor.diagnostics(FILE), [] as [Value; 0]);

    let slip = edited(GAME, "? home", "? hoem").replace('\n', "\r\n");
    editor.edit(FILE, &slip);
    let found = editor.diagnostics(FILE);
    assert_eq!((&slip[bytes(&slip, &found[0]["range"])], &found[0]["severity"]), ("hoem", &json!(1)));
    assert_contains(found[0]["message"].as_str().unwrap(), &["did you mean `home`?"]);

    editor.edit(FILE, &edited(GAME, "home)) add)", "home)))"));
    assert_eq!(editor.settled(FILE, 1)[0]["code"], "no-add");
    editor.close(FILE);
    assert_eq!(editor.diagnostics(FILE), [] as [Value; 0]);
}

#[test]
fn an_included_file_is_checked_as_part_of_its_game() {
    let (macros, game) = GAME.split_at(GAME.find("(game").unwrap());
    let mut editor = Editor::new();
    editor.folder.write("lib/moves.zrf", macros);
    editor.folder.write(FILE, format!("(include \"LIB\\Moves.zrf\")\n{game}"));
    let slip = edited(macros, "empty?", "emty?");
    editor.edit("lib/moves.zrf", &slip);
    let found = editor.diagnostics("lib/moves.zrf");
    assert_eq!(&slip[bytes(&slip, &found[0]["range"])], "emty?");
    assert_contains(editor.diagnostics(FILE)[0]["message"].as_str().unwrap(), &["in moves.zrf, line 2"]);
    assert_eq!(editor.at("definition", "lib/moves.zrf", "(step |n)")[0]["uri"], editor.uri(FILE));

    editor.edit("lib/moves.zrf", macros);
    assert_eq!(editor.diagnostics("lib/moves.zrf"), [] as [Value; 0]);
    editor.settled(FILE, 0);
}

/// A game that is a thousand times more work to check than to send.
fn slow_game() -> String {
    let doubling: String = (1..12).map(|n| format!("(define m{n} (m{0}) (m{0}))", n - 1)).collect();
    let game = edited(GAME, "(n (verify", "(n (m11) (verify") + "(define m0 mark back)" + &doubling;
    game + &"\n(variant (title \"Again\"))".repeat(60)
}

#[test]
fn a_slow_check_reports_on_the_edited_variant_first() {
    let mut editor = editing(&(slow_game() + "\n(variant (title \"Last\"))"));
    editor.edit(FILE, &(slow_game() + "\n(variant (title \"Last\") (turn-order Whit))"));
    assert_contains(editor.diagnostics(FILE)[0]["message"].as_str().unwrap(), &["`Whit`"]);
}

#[test]
fn stale_checks_are_dropped() {
    let slow = slow_game();
    let mut editor = Editor::new();
    for _ in 0..20 {
        editor.edit(FILE, &slow);
    }
    editor.edit(FILE, &edited(GAME, "(King b1)", "(King b9)"));
    assert_contains(editor.diagnostics(FILE)[0]["message"].as_str().unwrap(), &["b9"]);
    assert!(editor.passed_over() < 20);
}

#[test]
fn hover_explains_keywords_names_and_calls() {
    let mut editor = editing(GAME);
    for (cursor, parts) in [
        ("(not-in-|zone? home", &["(in-zone? zone [where])"][..]),
        ("(|players White Black)\n", &["(players name…)"]),
        ("(|players White Black) (pos", &["(zone (name name)"]),
        ("(step| e)", &["Goes one step.", "(e (verify empty?) add)"]),
        ("(|man Läufer)", &["(name Läufer)", "(n (verify empty?) add)"]),
        ("(|King b1)", &["*piece* `King`", "é€🎲"]),
        ("(King |b1)", &["*position* `b1`"]),
    ] {
        let hover = editor.at("hover", FILE, cursor);
        assert_contains(hover["contents"]["value"].as_str().unwrap(), parts);
    }
    assert_eq!(&GAME[bytes(GAME, &editor.at("hover", FILE, "? ho|me")["range"])], "home");

    editor.edit(FILE, "(define again (again)) (game (again))");
    assert_contains(
        editor.at("hover", FILE, "(game (|again")["contents"]["value"].as_str().unwrap(),
        &["limit"],
    );
}

#[test]
fn completion_offers_what_fits_even_in_a_half_typed_file() {
    let mut editor = Editor::new();
    for (old, new, offered, withheld) in [
        ("? home))", "? |", &["home"][..], &["King", "n", "verify"][..]),
        ("(not-in-zone? home))", "(piece? L|", &["Läufer", "King"], &["home", "White"]),
        ("(not-in-zone? home))", "|)", &["empty?", "not-friend?"], &["in-zone?", "add"]),
        ("(not-in-zone? home))", "(|", &["in-zone?", "and", "step"], &["title", "verify"]),
        ("home)) add)", "home)) |)", &["add", "n", "a1"], &["verify", "King"]),
        ("home)) add)", "home)) (|", &["verify", "add"], &["back", "empty?"]),
        ("(step e)", "(step |", &["e", "n"], &["King", "home"]),
        ("(King b1)", "(King |)", &["a3", "c1", "off"], &["n"]),
        ("(King b1)", "(|", &["King", "Läufer"], &["White", "a1"]),
        ("(turn-order White Black)", "(turn-order |", &["White", "repeat"], &["King"]),
        ("(man Läufer)", "(|", &["piece", "man"], &["grid", "verify"]),
        ("(man Läufer)", "(option \"pass t|", &["\"pass turn\""], &["piece"]),
        ("(man Läufer)", "; (|", &[], &["piece"]),
    ] {
        let marked = edited(GAME, old, new);
        editor.edit(FILE, &marked.replace('|', ""));
        let items = editor.at("completion", FILE, &marked);
        let labels = field(&items, "label");
        assert!(offered.iter().all(|label| labels.contains(label)), "{new}: {labels:?}");
        assert!(!withheld.iter().any(|label| labels.contains(label)), "{new}: {labels:?}");
    }
}

#[test]
fn definitions_and_references_tell_kinds_of_name_apart() {
    // A zone with the name of a direction.
    let game = GAME.replace("home", "e");
    let mut editor = editing(&game);
    for (cursor, declaration) in [
        ("(step |e)", "(|e 1 0)"),
        ("(not-in-zone? |e)", "(name |e)"),
        ("(st|ep n)", "(define |step"),
        ("(Black (Läu|fer", "(man |Läufer)"),
        ("(King |b1)", "(|dimensions"),
    ] {
        assert_eq!(
            starts(&editor.at("definition", FILE, cursor)),
            [position(&game, declaration)],
            "{cursor}"
        );
    }
    let uses = ["(name |e)", "zone? |e)", "Läufer (|e)"].map(|cursor| position(&game, cursor));
    assert_eq!(starts(&editor.at("references", FILE, "zone? |e)")), uses);
}

#[test]
fn a_built_in_macro_leads_to_a_copy_of_its_file() {
    let mut editor = editing("(include \"lib/chess.zrf\") (game (chess-pieces))");
    let found = editor.at("definition", FILE, "(chess-|pieces");
    let path = found[0]["uri"].as_str().unwrap().trim_start_matches(if cfg!(windows) {
        "file:///"
    } else {
        "file://"
    });
    let copy = fs::read_to_string(path).unwrap();
    assert_eq!(&copy[bytes(&copy, &found[0]["range"])], "chess-pieces");
}

#[test]
fn the_outline_survives_a_missing_bracket() {
    let mut editor = editing(&edited(GAME, "add))", "add)"));
    let outline = editor.ask("documentSymbol", FILE, json!({}))["result"].take();
    assert_eq!(field(&outline, "name"), ["step", "man", "Race é€🎲"]);
    assert_eq!(field(&outline[2]["children"], "name"), ["board", "King", "board-setup", "win-condition"]);
}

#[test]
fn highlighting_knows_what_each_word_is() {
    let game = edited(GAME, "(title", "(history \"one\ntwo\") (title");
    let mut editor = editing(&game);
    let legend = editor.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"].clone();
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("semanticTokens/full", FILE, json!({}))["result"]["data"].take())
            .unwrap();
    let (mut line, mut column, mut tokens) = (0, 0, Vec::new());
    for token in data.chunks(5) {
        (line, column) = (line + token[0], if token[0] == 0 { column + token[1] } else { token[1] });
        let [start, end] =
            [column, column + token[2]].map(|column| json!({ "line": line, "character": column }));
        let word = &game[bytes(&game, &json!({ "start": start, "end": end }))];
        tokens.push(format!("{word}:{}", legend[token[3]].as_str().unwrap()));
    }
    let expected = [
        "direction.:comment define:keyword step:macro $1:parameter",
        "\"é€🎲 walks\":string moves:keyword step:macro n:function",
        "\"one:string two\":string",
        "n:function 0:number -1:number",
        "not-in-zone?:keyword home:struct",
        "White:namespace Läufer:type a1:enumMember",
    ];
    assert_contains(&tokens.join(" "), &expected);
}

#[test]
fn formatting_gives_what_fmt_does() {
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    let mut editor = Editor::new();
    for (old, new) in [("(man L", "(  man\tL"), ("(home))))\n", "(home)\n))) "), ("; Goes", "\n\n; Goes")] {
        for line_end in ["\n", "\r\n"] {
            let mut text = edited(GAME, old, new).replace('\n', line_end);
            editor.edit(FILE, &text);
            let edit = editor.ask("formatting", FILE, options.clone())["result"][0].take();
            text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
            assert_eq!(text, GAME.replace('\n', line_end));
        }
    }
    editor.edit(FILE, &edited(GAME, "(name King)", "(name King"));
    assert_contains(
        editor.ask("formatting", FILE, options)["error"]["message"].as_str().unwrap(),
        &["missing"],
    );
}

#[test]
fn every_beginning_of_a_file_gets_answers() {
    let mut editor = Editor::new();
    for (end, _) in GAME.char_indices().step_by(3) {
        editor.edit(FILE, &GAME[..end]);
        let position = position(&GAME[..end], &format!("{}|", &GAME[..end]));
        for method in ["hover", "completion", "definition", "documentSymbol", "semanticTokens/full"] {
            let response = editor.ask(method, FILE, json!({ "position": position }));
            assert!(response.get("result").is_some(), "{method} at {end}: {response}");
        }
        editor.diagnostics(FILE);
    }
}

#[test]
fn bad_requests_are_refused_and_the_session_ends_in_order() {
    let mut editor = editing(&"(".repeat(10_000));
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.request("no/such", json!({}))["error"]["code"], -32601);
    let far = json!({ "position": { "line": 99, "character": 99 } });
    assert_eq!(editor.ask("hover", FILE, far.clone()).get("result"), Some(&Value::Null));
    assert_eq!(editor.ask("hover", "absent.zrf", far).get("result"), Some(&Value::Null));
    editor.request("shutdown", Value::Null);
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::new().exit(), Some(1));
}

#[test]
fn an_enormous_text_is_checked_but_gets_no_other_help() {
    let mut editor = Editor::new();
    editor.folder.write("part.inc", ";\n".repeat(3_000_000) + STEP);
    for (text, fault) in [
        ("(".repeat(9_000_000), "limit of 4000000 tokens"),
        (edited(&race_including("part.inc"), "(step n)", "(step up)"), "`up`"),
    ] {
        editor.edit("game.zrf", &text);
        assert_contains(&editor.settled("game.zrf", 1)[0]["message"].to_string(), &[fault]);
        let refusal = editor.ask("semanticTokens/full", "game.zrf", json!({}));
        assert!(refusal["error"]["message"].to_string().contains("limit of 2 MB"), "{refusal}");
    }
    editor.edit("game.zrf", RACE);
    assert!(editor.ask("documentSymbol", "game.zrf", json!({}))["result"].is_array());
}

#[test]
fn a_faulty_message_is_no_reason_to_stop() {
    let mut editor = Editor::uninitialised();
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    editor.initialise(json!({}));
    editor.send_raw("{ not json");
    let document =
        json!({ "uri": editor.uri(FILE), "languageId": "zrf", "version": 1, "text": "(define HALF)" });
    let opened = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    editor.send_raw(&opened.to_string().replace("HALF", r"a\ud83d"));
    assert_eq!(editor.ask("documentSymbol", FILE, json!({}))["result"][0]["name"], "a\u{fffd}");
}

#[test]
fn a_plain_editor_gets_plain_answers() {
    let mut editor = Editor::uninitialised();
    editor.initialise(json!({}));
    editor.edit(FILE, GAME);
    assert_eq!(editor.at("hover", FILE, "(ver|ify empty")["contents"]["kind"], "plaintext");
    let symbols = editor.ask("documentSymbol", FILE, json!({}))["result"].take();
    let is_flat = |symbol: &Value| symbol["location"].is_object() && symbol["kind"].as_u64() <= Some(18);
    assert!(symbols.as_array().unwrap().iter().all(is_flat), "{symbols}");
}

#[test]
fn an_address_needs_no_authority() {
    let mut editor = Editor::new();
    editor.folder.write("step.inc", STEP);
    let uri = editor.uri("game.zrf").replace("file://", "file:");
    let document =
        json!({ "uri": uri, "languageId": "zrf", "version": 1, "text": race_including("step.inc") });
    editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
    let asked = json!({ "textDocument": { "uri": uri }, "position": position(RACE, "(st|ep n)") });
    assert_eq!(editor.request("textDocument/definition", asked)["result"][0]["uri"], editor.uri("step.inc"));
}
