import { mayChange, session, signOut } from './api.js';
import { approvalsView, pending } from './approvals.js';
import { decisionView } from './decision.js';
import { decisionsView } from './decisions.js';
import { button, type Child, empty, fill, h, heading, link, watch } from './dom.js';
import { grantsView } from './grants.js';
import { memoryView } from './memory.js';
import { signedOutView, signInFromAddress } from './sign-in.js';
import { traceView } from './trace.js';
import { describePerson } from './wording.js';

type View = (query: Record<string, string>) => Promise<Child>;

const VIEWS = new Map<string, [title: string, view: View]>([
  ['approvals', ['Approvals', approvalsView]],
  ['decisions', ['Decisions', decisionsView]],
  ['trace', ['Trace', traceView]],
  ['grants', ['Grants', grantsView]],
  ['memory', ['Memory', memoryView]],
]);

const [main, nav, account] = ['main', 'nav', '#account'].map((place) => document.querySelector(place)) as [
  Element,
  Element,
  Element,
];
const count = h('span', 'count');
const offline = h('span', { class: 'badge bad', hidden: true }, 'offline');
let drawings = 0;

function drawHeader(current: string): void {
  const tabs = [...VIEWS].map(([name, [title]]) => {
    const tab = link(name, title, name === 'approvals' && count);
    if (name === current) tab.ariaCurrent = 'page';
    return tab;
  });
  const leave = button('Sign out', 'quiet', () => signOut().then(() => draw()));
  fill(nav, session() && tabs);
  const { person, agents = [] } = session() ?? {};
  const who =
    person &&
    h(
      'span',
      { class: 'muted person', title: `Your agents: ${agents.join(', ')}` },
      person.name ?? describePerson(person),
    );
  fill(account, session() && [offline, who, !mayChange() && h('span', 'badge', 'read only'), leave]);
}

async function countPending(): Promise<void> {
  if (!session()) return;
  const page = await pending().catch(() => undefined);
  offline.hidden = page !== undefined;
  if (page) fill(count, page.approvals.length > 0 && `${page.approvals.length}${page.next ? '+' : ''}`);
  else if (!session()) await draw();
}

async function draw(isNewPage = false): Promise<void> {
  const drawing = ++drawings;
  const why = await signInFromAddress().then(
    () => undefined,
    (error: Error) => error.message,
  );
  const [, path = '', id, search] = /^#\/(\w+)(?:\/(\w+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  const name = VIEWS.has(path) ? path : 'approvals';
  const [title, view] = VIEWS.get(name) ?? ['', approvalsView];
  const show = (): Promise<Child> => (id ? decisionView(id) : view(Object.fromEntries(new URLSearchParams(search))));
  const content =
    session() && (await show().catch((error: Error) => [heading(title), empty('That did not work', error.message)]));
  const page = session() ? content : await signedOutView(why);
  if (drawing !== drawings) return;

  // Focus stays on a control that the new page has too, so that filters can be worked by keyboard.
  const focused = main.contains(document.activeElement) ? document.activeElement?.id : undefined;
  const hadFocus = isNewPage || main.contains(document.activeElement);
  document.title = `${title} · Zonegate`;
  drawHeader(name);
  fill(main, page);
  if (isNewPage) scrollTo(0, 0);
  if (hadFocus) (document.getElementById(focused ?? '') ?? main.querySelector('h1'))?.focus({ preventScroll: true });
  await countPending();
}

addEventListener('hashchange', () => draw(true));
addEventListener('redraw', () => draw());
await draw();
watch(nav, countPending);
