import { session } from './api.js';
import { approvalsView } from './approvals.js';
import { decisionView } from './decision.js';
import { decisionsView } from './decisions.js';
import { cancelDialog } from './dialog.js';
import { type Child, clearNotice, empty, h, heading } from './dom.js';
import { grantsView } from './grants.js';
import { drawHeader, showWaiting } from './header.js';
import { memoryView } from './memory.js';
import { arrive, frame, leave, show } from './page.js';
import { OFFLINE } from './problems.js';
import { pending } from './queue.js';
import { signedOutView, signInFromAddress } from './sign-in.js';
import { traceView } from './trace.js';

/** A view only turns what the API says into elements. It is called again and again, and keeps no state. */
type View = (query: Record<string, string>) => Promise<Child>;

const VIEWS = new Map<string, [title: string, view: View]>([
  ['approvals', ['Approvals', approvalsView]],
  ['decisions', ['Decisions', decisionsView]],
  ['trace', ['Trace', traceView]],
  ['grants', ['Grants', grantsView]],
  ['memory', ['Memory', memoryView]],
]);
const TITLES = new Map([...VIEWS].map(([name, [title]]) => [name, title]));

const REFRESH_MILLISECONDS = 2000;

function route(): { name: string; id: string | undefined; content: () => Promise<Child> } {
  const [, path = '', id, search] = /^#\/(\w+)(?:\/(\w+))?(?:\?(.*))?$/.exec(location.hash) ?? [];
  const name = VIEWS.has(path) ? path : 'approvals';
  const view = VIEWS.get(name)?.[1] ?? approvalsView;
  return { name, id, content: () => (id ? decisionView(id) : view(Object.fromEntries(new URLSearchParams(search)))) };
}

let current = route();
let address = location.hash;
let isNewPage = true;
let isSigningIn = false;
let drawings = 0;
let nextDrawing: number | undefined;

function failure({ message }: Error): Child {
  // The heading of a decision is part of its record, which may have been erased.
  const kept = current.id ? [] : frame();
  return [kept.length > 0 ? kept : heading(TITLES.get(current.name)), empty('That did not work', message)];
}

/** Draws the current view, and does so again after a rest. Only the newest drawing is ever shown. */
async function draw(): Promise<void> {
  if (isSigningIn) return;
  const drawing = ++drawings;
  const started = performance.now();
  clearTimeout(nextDrawing);
  const [content, waiting] = session()
    ? await Promise.all([current.content().catch(failure), pending().catch(() => undefined)])
    : [await signedOutView().catch(failure)];
  // The end of a session starts a drawing of its own, so that too ends here.
  if (drawing !== drawings || location.hash !== address) return;

  if (!session()) cancelDialog();
  if (waiting) clearNotice(OFFLINE);
  drawHeader(TITLES, current.name);
  showWaiting(waiting);
  show(content);
  if (isNewPage) arrive();
  isNewPage = false;
  // A view that is costly to make rests for longer.
  const rest = Math.max(REFRESH_MILLISECONDS, 2 * (performance.now() - started));
  nextDrawing = setTimeout(drawIfSeen, rest);
}

async function drawIfSeen(): Promise<void> {
  if (!document.hidden) await draw();
}

/** Takes the old page away at once, so that nothing of it is read as the answer to the new address. */
async function navigate(): Promise<void> {
  const [left, next] = [current, route()];
  drawings++;
  leave();
  cancelDialog();
  clearNotice();
  show([left.name === next.name && !left.id && !next.id && session() && frame(), h('p', 'loading', 'Loading…')]);

  isSigningIn = true;
  await signInFromAddress();
  isSigningIn = false;
  [current, address, isNewPage] = [route(), location.hash, true];
  drawHeader(TITLES, current.name);
  await draw();
}

addEventListener('hashchange', navigate);
addEventListener('redraw', draw);
document.addEventListener('visibilitychange', drawIfSeen);
await navigate();
