import { cautionOn, codePointOf, piecesOf } from './look-alikes.js';

export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | boolean | undefined>;

/** Past this many, marks are written into the text, since an element for each would stall the page. */
const MOST_MARKS = 500;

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

export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  const nodesOf = (child: Child): (Node | string)[] => {
    if (Array.isArray(child)) return child.flatMap(nodesOf);
    return typeof child === 'string' ? marked(child) : child ? [child] : [];
  };
  parent.replaceChildren();
  for (const node of nodesOf(children)) parent.append(node);
  return parent;
}

function marked(text: string, isDestination = false): (Node | string)[] {
  const pieces = piecesOf(text.replaceAll('\r\n', '\n'), isDestination);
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
  const code = h('code', 'value');
  code.append(...marked(value, true));
  return code;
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

export function traceLink(subject: string, ...children: Child[]): HTMLAnchorElement {
  return link(pathTo('trace', { subject }), ...children);
}

const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function time(iso: string): HTMLElement {
  return h('time', { datetime: iso, title: iso }, DATE_AND_TIME.format(new Date(iso)));
}

const TONES: Record<string, string[]> = {
  good: ['allow', 'approved', 'live', 'user', 'trusted', 'D1'],
  warn: ['ask', 'pending', 'agent', 'earlier', 'candidate', 'D2'],
  bad: ['deny', 'rejected', 'revoked', 'untrusted', 'quarantined'],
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

/** A button that rests while its `action` runs, and says why if that fails. */
export function button(label: string, kind: string, action: () => Promise<unknown>): HTMLButtonElement {
  const element = h('button', { type: 'button', class: kind }, label);
  element.addEventListener('click', async () => {
    if (element.ariaBusy === 'true') return;
    element.ariaBusy = 'true';
    await action().catch((error: Error) => showToast(error.message, 'bad'));
    element.ariaBusy = 'false';
  });
  return element;
}

/** A line for the terminal. */
export function command(line: string): HTMLElement {
  const copy = async (): Promise<void> => navigator.clipboard.writeText(line).then(() => showToast('Copied.'));
  return h('div', 'command', h('code', {}, line), isSecureContext && button('Copy', 'quiet', copy));
}

export function showToast(message: string, tone = 'good'): void {
  const toast = h('p', `toast ${tone}`, message);
  document.getElementById('status')?.replaceChildren(toast);
  setTimeout(() => toast.remove(), tone === 'good' ? 4000 : 12_000);
}

/** Draws the current view afresh. */
export function redraw(): void {
  dispatchEvent(new Event('redraw'));
}

/** Calls `look` every two seconds while `element` is on a visible page. */
export function watch(element: Element, look: () => Promise<unknown>): void {
  setTimeout(async () => {
    if (!element.isConnected) return;
    // A failure here is the sidecar's absence, which the page's header shows.
    if (!document.hidden) await look().catch(() => {});
    watch(element, look);
  }, 2000);
}
