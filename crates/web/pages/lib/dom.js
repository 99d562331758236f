// Building elements. Text only ever becomes text nodes.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  /** @type {(child: Child) => (Node | string)[]} */
  const nodes = (child) => {
    if (Array.isArray(child)) return child.flatMap(nodes);
    return child == null || child === false ? [] : [child instanceof Node ? child : String(child)];
  };
  element.replaceChildren(...nodes(children));
}

/**
 * @template {Element} Made
 * @param {Made} element
 * @param {Attributes} attributes Functions are listeners, such as `onclick`. What they throw is shown.
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), (event) => attempt(() => value(event)));
    else if (name.startsWith('aria-') ? value != null : value != null && value !== false) element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const h = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/** @param {unknown} error */
export function explain(error) {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?]$/.test(text) ? '' : '.');
}

/** @param {string} text */
export function toast(text) {
  const message = h('p', {}, text);
  document.querySelector('#toast')?.replaceChildren(message);
  setTimeout(() => message.remove(), 3000 + 40 * text.length);
}

/** @param {unknown} error */
const isCancellation = (error) => error instanceof DOMException && error.name === 'AbortError';

/**
 * Runs something that nobody waits for, and shows why it failed.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error instanceof TypeError || error instanceof ReferenceError) console.error(error);
    if (!isCancellation(error)) toast(explain(error));
  }
}

/**
 * Fills an element with what `make` gives, or with why it failed.
 * @param {Element} element
 * @param {() => Promise<Child>} make
 */
export async function fillLater(element, make) {
  try {
    fill(element, await make());
  } catch (error) {
    if (isCancellation(error)) return;
    fill(element, h('p', { class: 'bad', role: 'alert' }, explain(error)), h('div', {}, button('Try again', () => fillLater(element, make))));
  }
}

/**
 * A button that ignores further presses until its action has ended.
 * @param {Child} label
 * @param {() => unknown} action
 * @param {Attributes & { key?: string }} [attributes] `key` is its shortcut.
 */
export function button(label, action, { key, ...attributes } = {}) {
  const onclick = async () => {
    if (element.ariaBusy === 'true') return;
    element.ariaBusy = 'true';
    await attempt(action);
    element.ariaBusy = null;
  };
  const hint = key && h('kbd', { 'aria-hidden': true }, key);
  const element = h('button', { type: 'button', onclick, 'aria-keyshortcuts': key, ...attributes }, label, hint);
  return element;
}

addEventListener('keydown', (event) => {
  const { target, key } = event;
  const isField = target instanceof HTMLElement && target.matches('input, select, textarea');
  const activates = key === 'Enter' && target instanceof HTMLElement && target.matches('button, a, summary');
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isField || activates) return;
  if (pressShortcut(key)) event.preventDefault();
});

/**
 * Presses the button that has this shortcut, and says whether there is one.
 * @param {string} key
 */
export function pressShortcut(key) {
  const owner = [...document.querySelectorAll('[aria-keyshortcuts]')].find(
    (element) => element.getAttribute('aria-keyshortcuts')?.toLowerCase() === key.toLowerCase(),
  );
  if (owner instanceof HTMLElement) owner.click();
  return Boolean(owner);
}

/**
 * @param {() => unknown} action
 * @param {Child[]} children
 */
export function form(action, ...children) {
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    return action();
  };
  return h('form', { class: 'row fields', onsubmit }, children);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h('label', { class: 'grow' }, h('span', {}, label), control);

/**
 * @param {[value: string, label: string][]} options
 * @param {string | null} [chosen]
 * @param {() => unknown} [onchange]
 */
export const select = (options, chosen, onchange) =>
  h('select', { onchange }, options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));

/**
 * @param {string} heading
 * @param {Child[]} children
 */
export const card = (heading, ...children) => h('section', { class: 'card' }, h('h2', {}, heading), children);

/** @param {string} text */
export const loading = (text) => h('p', { class: 'muted loading', role: 'status' }, `${text}…`);

/**
 * @param {string} heading
 * @param {string} advice
 * @param {Child[]} actions
 */
export const emptyState = (heading, advice, ...actions) =>
  h('div', { class: 'card empty narrow' }, h('h1', {}, heading), h('p', { class: 'muted' }, advice), h('div', { class: 'row' }, actions));

/**
 * @param {Child} label
 * @param {string} href
 */
export const linkButton = (label, href, kind = '') => h('a', { class: `button ${kind}`, href }, label);

/**
 * @param {string[]} headings One that starts with # is for numbers, and one that starts with ~ is for wide screens.
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  const classes = headings.map((text) => `${/^~?#/.test(text) ? 'number' : ''} ${text.startsWith('~') ? 'wide-only' : ''}`);
  return h('table', {},
    h('thead', {}, h('tr', {}, headings.map((text, column) => h('th', { class: classes[column] }, text.replace(/^~?#?/, ''))))),
    h('tbody', {}, rows.map((cells) => h('tr', {}, cells.map((cell, column) => h('td', { class: classes[column] }, cell))))));
}

/** @param {[Child, Child?][]} rows Each with something at its right end. */
export const list = (rows) => h('ul', { class: 'list' }, rows.map(([main, aside]) => h('li', {}, h('div', {}, main), aside)));

/** @param {[figure: Child, meaning: string][]} pairs */
export const figures = (pairs) => h('div', { class: 'figures fine' }, pairs.map(([figure, meaning]) => h('p', {}, h('b', {}, figure), meaning)));

/**
 * @param {number} page From 0.
 * @param {boolean} hasMore
 * @param {(page: number) => unknown} turn
 */
export const pager = (page, hasMore, turn) =>
  (page > 0 || hasMore) && h('div', { class: 'row spread' },
    button('Newer', () => turn(page - 1), { disabled: page === 0 }),
    h('span', { class: 'fine' }, `Page ${page + 1}`),
    button('Older', () => turn(page + 1), { disabled: !hasMore }));

/**
 * Gives a function whose every call cancels the work of the call before, as leaving the view does.
 * @param {AbortSignal} signal
 */
export function latestOnly(signal) {
  let current = new AbortController();
  return () => {
    current.abort();
    current = new AbortController();
    return AbortSignal.any([signal, current.signal]);
  };
}
