// Making and finding elements. Strings always become text, never markup.

/** @typedef {Node | string | null | undefined | false} Child */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  fill(element, children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @param {string} name */
export function icon(name) {
  const element = shape("svg");
  element.append(shape("use", { href: `#i-${name}` }));
  return element;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} labels
 * @param {number} chosen
 */
export function offer(select, labels, chosen) {
  if (hasChanged(select, labels))
    fill(
      select,
      labels.map((label) => new Option(label)),
    );
  select.selectedIndex = chosen;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Whether an element was last drawn from other data. Drawing it again for nothing would lose its focus.
 * @param {Element} element
 * @param {unknown} data
 */
export function hasChanged(element, data) {
  const [before, now] = [shown.get(element), JSON.stringify(data)];
  shown.set(element, now);
  return before !== now;
}
