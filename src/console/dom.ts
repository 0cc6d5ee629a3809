import { cautionOn, codePointOf, piecesOf } from './look-alikes.js';

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | boolean | undefined>;

/** Past this many, marks are written into the text, since an element for each would stall the page. */
const MOST_MARKS = 500;
/** A longer destination scrolls in a box of its own. */
const LONG_VALUE = 200;

/** An element. A string among its children is only ever text, with marks on what could mislead. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(typeof attributes === 'string' ? { class: attributes } : attributes)) {
    if (value) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, ...children);
}

export function nodesOf(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  if (!child) return [];
  return typeof child === 'string' ? marked(child) : [child];
}

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  parent.replaceChildren();
  for (const node of nodesOf(children)) parent.append(node);
  return parent;
}

/** A long gap passes for the end of a text, and pushes the rest out of sight. */
function withoutGaps(text: string): string {
  return text.replace(/\n(?:[ \t\u3000]*\n){3,}/g, (gap) => `\n⟨${gap.split('\n').length - 2} blank lines⟩\n`);
}

function marked(text: string, isDestination = false): (Node | string)[] {
  const pieces = piecesOf(withoutGaps(text.replaceAll('\r\n', '\n')), isDestination);
  if (pieces.length > MOST_MARKS)
    return [pieces.map(({ text, mark }) => (mark ? `⟨${codePointOf(text)}⟩` : text)).join('')];
  return pieces.map(({ text, mark }) => {
    if (!mark) return text;
    const element = h('span', {
      class: 'odd',
      title: `An ${mark === 'invisible' ? 'invisible' : 'imitating'} character`,
    });
    element.append(mark === 'invisible' ? '' : text, h('small', {}, codePointOf(text)));
    return element;
  });
}

/** A value that decides where an effect goes. */
export function destination(value: string): HTMLElement {
  const code = h('code', value.length > LONG_VALUE ? 'value long' : 'value');
  code.append(...marked(value, true));
  return code;
}

/** Each fact that is given, after a dot and its name. */
export function labelled(facts: Record<string, string | undefined>): Child {
  return Object.entries(facts).map(([name, fact]) => fact && [` · ${name} `, h('bdi', {}, fact)]);
}

export function caution(value: string): Child {
  const warning = cautionOn(value);
  return warning && h('span', 'caution', `Look closely: ${warning}`);
}

export function pathTo(view: string, query: Record<string, string | undefined> = {}): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length > 0 ? `${view}?${new URLSearchParams(given)}` : view;
}

/** A link to another view. There are no links out of the console. */
export function link(path: string, ...children: Child[]): HTMLAnchorElement {
  return h('a', { href: `#/${path}` }, ...children);
}

/** Settles once the old page is gone, and its notice with it. */
export async function goTo(path: string): Promise<void> {
  if (location.hash === `#/${path}`) return;
  location.hash = `#/${path}`;
  await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }));
}

export function traceLink(subject: string, ...children: Child[]): HTMLAnchorElement {
  return link(pathTo('trace', { subject }), ...children);
}

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function time(iso: string): HTMLElement {
  return h('time', { datetime: iso, title: iso }, DATE_AND_TIME.format(new Date(iso)));
}

const TONES: Record<string, string[]> = {
  good: ['allow', 'approved', 'live', 'user', 'trusted', 'D1'],
  warn: ['ask', 'pending', 'agent', 'earlier', 'candidate', 'D2', 'lapsed'],
  bad: ['deny', 'rejected', 'withdrawn', 'revoked', 'untrusted', 'quarantined'],
};

export function badge(word: string): HTMLElement {
  return h('span', `badge ${Object.keys(TONES).find((tone) => TONES[tone]?.includes(word)) ?? ''}`, word);
}

export function heading(title: Child, ...lead: Child[]): HTMLElement {
  return h('header', 'heading', h('h1', { tabindex: '-1' }, title), h('p', {}, ...lead));
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return h('section', 'card', h('h2', {}, title), ...children);
}

export function empty(title: string, ...hint: Child[]): HTMLElement {
  return h('div', 'empty', h('strong', {}, title), h('p', {}, ...hint));
}

/** Each cell carries its column's name, which a narrow screen shows beside it. */
export function table<Row>(rows: Row[], columns: Record<string, (row: Row) => Child>): HTMLElement {
  const names = Object.keys(columns);
  const cellsOf = (row: Row): Child =>
    names.map((name) => h('td', { 'data-name': name }, h('div', {}, columns[name]?.(row))));
  return h(
    'table',
    {},
    h(
      'thead',
      {},
      h(
        'tr',
        {},
        names.map((name) => h('th', { scope: 'col' }, name)),
      ),
    ),
    h(
      'tbody',
      {},
      rows.map((row) => h('tr', {}, cellsOf(row))),
    ),
  );
}

export function nextPage(label: string, path: string | undefined): Child {
  return path && h('p', 'pager', h('a', { class: 'button', href: `#/${path}` }, label));
}

/** A button that rests while its `action` runs, says why if that fails, and then has the view drawn afresh. */
export function button(label: string, kind: string, action: () => Promise<unknown>): HTMLButtonElement {
  const element = h('button', { type: 'button', class: kind }, label);
  element.addEventListener('click', async ({ detail: clicks }) => {
    // The second click of a pair may have landed on a button that the first one brought.
    if (element.ariaBusy === 'true' || clicks > 1) return;
    element.ariaBusy = 'true';
    await action().catch((error: Error) => {
      showNotice(error.message, 'bad');
      // What the button holds may be out of date, though it looks the same.
      element.dispatchEvent(new Event('outdated', { bubbles: true }));
    });
    element.ariaBusy = 'false';
    redraw();
  });
  return element;
}

/** A line for the terminal. */
export function command(line: string): HTMLElement {
  const copy = button('Copy', 'quiet', async () => {
    await navigator.clipboard.writeText(line);
    fill(copy, 'Copied');
  });
  return h('div', 'command', h('code', {}, line), isSecureContext && copy);
}

const notices = document.getElementById('status') as HTMLElement;

/** Says what came of an action, in a bar of its own above the view. It stays until the reader moves on. */
export function showNotice(message: Child, tone = 'good', control?: Child): void {
  fill(notices, h('div', `notice ${tone}`, h('p', {}, message), control));
}

/** @param only Clear it only if it says this. */
export function clearNotice(only?: string): void {
  if (only === undefined || notices.textContent === only) fill(notices);
}

/** Draws the current view afresh, without waiting for its turn. */
export function redraw(): void {
  dispatchEvent(new Event('redraw'));
}
