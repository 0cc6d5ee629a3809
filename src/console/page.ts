import { type Child, h, nodesOf } from './dom.js';
import { giveTimeToRead } from './reading-time.js';

/** The part of the page that a view fills. It keeps what the reader is in the middle of. */
const main = document.querySelector('main') as HTMLElement;

/** Each part as its view made it, before the reader ticked, typed or unfolded anything. */
const asMade = new WeakMap<Element, string>();
const edited = new Set<string>();
main.addEventListener('input', ({ target }) => edited.add((target as Element).id));
main.addEventListener('outdated', ({ target }) => asMade.set((target as Element).closest('main > *') ?? main, ''));

/** What finds a control again in a later drawing. */
function selectorOf(control: Element | null): string | undefined {
  if (!control || !main.contains(control)) return undefined;
  const href = control.getAttribute('href');
  return control.id ? `#${CSS.escape(control.id)}` : href ? `[href="${CSS.escape(href)}"]` : 'h1';
}

function focusOn(selector: string, preventScroll: boolean): void {
  const control = main.querySelector<HTMLElement>(selector);
  if (control) control.focus({ preventScroll });
  else main.querySelector('h1')?.focus({ preventScroll: true });
}

/** Shows `content`. A part that has not changed is left alone, and one that has gets its typing, folds and focus back. */
export function show(content: Child): void {
  const focused = selectorOf(document.activeElement);
  const stateful = [...main.querySelectorAll('form [id], details[id]')];
  const old = new Set(main.children);
  const parts = nodesOf(content).map((node) => {
    const made = node instanceof Element ? node : h('p', {}, String(node));
    const html = asMade.get(made) ?? made.outerHTML;
    const part = old.has(made) ? made : ([...old].find((each) => asMade.get(each) === html) ?? made);
    if (!old.delete(part)) asMade.set(part, html);
    return part;
  });
  for (const part of old) part.remove();
  for (const [index, part] of parts.entries()) {
    if (main.children[index] === part) continue;
    main.insertBefore(part, main.children[index] ?? null);
    giveTimeToRead(part);
  }

  for (const was of stateful) {
    const now = was.isConnected ? null : document.getElementById(was.id);
    if (now && was instanceof HTMLDetailsElement) Object.assign(now, { open: was.open });
    else if (now && edited.has(was.id)) Object.assign(now, { value: (was as HTMLInputElement).value });
  }
  if (focused && !main.contains(document.activeElement)) focusOn(focused, true);
}

/** The heading and filters, which may stay while their results are away. */
export function frame(): Element[] {
  return [...main.querySelectorAll(':scope > :is(header, form[role="search"])')];
}

const places = new Map<string, { top: number; focused: string | undefined }>();
let entry = '';
history.scrollRestoration = 'manual';

/** Notes the reader's place for Back, and has the next drawing keep nothing of this one. */
export function leave(): void {
  if (entry) places.set(entry, { top: scrollY, focused: selectorOf(document.activeElement) });
  entry = '';
  edited.clear();
  for (const part of main.children) asMade.set(part, '');
}

/** Goes to the top of a new page, or to where the reader left one that they return to. */
export function arrive(): void {
  entry = history.state ?? String(Math.random());
  history.replaceState(entry, '');
  const { top = 0, focused } = places.get(entry) ?? {};
  scrollTo(0, top);
  if (focused && focused !== 'h1') focusOn(focused, false);
  else if (!main.contains(document.activeElement)) focusOn('h1', true);
}
