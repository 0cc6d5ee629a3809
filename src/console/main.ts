import { mayChange, session, signIn, signOut } from './api.js';
import { approvalsView, pending } from './approvals.js';
import { decisionView } from './decision.js';
import { decisionsView } from './decisions.js';
import { button, type Child, command, empty, fill, h, heading, link, watch } from './dom.js';
import { grantsView } from './grants.js';
import { memoryView } from './memory.js';
import { traceView } from './trace.js';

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

function signedOutView(why?: string): Child {
  return h(
    'div',
    'gate',
    heading('Open the console from your terminal', why ? `${why}. ` : '', 'This command makes a link that works once.'),
    command('zonegate console'),
  );
}

function drawHeader(current: string): void {
  const tabs = [...VIEWS].map(([name, [title]]) => {
    const tab = link(name, title, name === 'approvals' && count);
    if (name === current) tab.ariaCurrent = 'page';
    return tab;
  });
  const leave = button('Sign out', 'quiet', () => signOut().then(() => draw()));
  fill(nav, session() && tabs);
  fill(account, session() && [offline, !mayChange() && h('span', 'badge', 'read only'), leave]);
}

async function countPending(): Promise<void> {
  if (!session()) return;
  const page = await pending().catch(() => undefined);
  offline.hidden = page !== undefined;
  if (page) fill(count, page.approvals.length > 0 && `${page.approvals.length}${page.next ? '+' : ''}`);
  else if (!session()) await draw();
}

async function redeem(secret: string): Promise<string | undefined> {
  history.replaceState(null, '', '#/approvals');
  return signIn(secret).then(
    () => undefined,
    (error: Error) => error.message,
  );
}

async function draw(isNewPage = false): Promise<void> {
  const drawing = ++drawings;
  const why = location.hash.startsWith('#link=') ? await redeem(location.hash.slice('#link='.length)) : undefined;
  const [, path = '', id, search] = /^#\/(\w+)(?:\/(\w+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  const name = VIEWS.has(path) ? path : 'approvals';
  const [title, view] = VIEWS.get(name) ?? ['', approvalsView];
  const show = (): Promise<Child> => (id ? decisionView(id) : view(Object.fromEntries(new URLSearchParams(search))));
  const content =
    session() && (await show().catch((error: Error) => [heading(title), empty('That did not work', error.message)]));
  if (drawing !== drawings) return;

  // Focus stays on a control that the new page has too, so that filters can be worked by keyboard.
  const focused = main.contains(document.activeElement) ? document.activeElement?.id : undefined;
  const hadFocus = isNewPage || main.contains(document.activeElement);
  document.title = `${title} · Zonegate`;
  drawHeader(name);
  fill(main, session() ? content : signedOutView(why));
  if (isNewPage) scrollTo(0, 0);
  if (hadFocus) (document.getElementById(focused ?? '') ?? main.querySelector('h1'))?.focus({ preventScroll: true });
  await countPending();
}

addEventListener('hashchange', () => draw(true));
addEventListener('redraw', () => draw());
await draw();
watch(nav, countPending);
