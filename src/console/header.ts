import { mayChange, session, signOut } from './api.js';
import { badge, button, fill, h, link } from './dom.js';
import { describePerson } from './wording.js';

const nav = document.querySelector('nav') as Element;
const account = document.querySelector('#account') as Element;
const count = h('span', 'count');
const offline = h('span', { class: 'badge bad', hidden: true }, 'offline');
let drawnFor: string | undefined;

export function drawHeader(titles: Map<string, string>, current: string): void {
  const { id, person, agents = [] } = session() ?? {};
  if (drawnFor === `${id} ${current}`) return;
  drawnFor = `${id} ${current}`;
  document.title = `${id ? titles.get(current) : 'Sign in'} · Zonegate`;
  const tabs = [...titles].map(([name, title]) => {
    const tab = link(name, title, name === 'approvals' && count);
    if (name === current) tab.ariaCurrent = 'page';
    return tab;
  });
  const who =
    person &&
    h(
      'span',
      { class: 'muted person', title: `Your agents: ${agents.join(', ')}` },
      person.name ?? describePerson(person),
    );
  fill(nav, id && tabs);
  fill(account, id && [offline, who, !mayChange() && badge('read only'), button('Sign out', 'quiet', signOut)]);
}

/** @param waiting Absent while the sidecar does not say. */
export function showWaiting(waiting: { approvals: unknown[]; next?: string } | undefined): void {
  offline.hidden = waiting !== undefined;
  fill(count, waiting && waiting.approvals.length > 0 && `${waiting.approvals.length}${waiting.next ? '+' : ''}`);
}
