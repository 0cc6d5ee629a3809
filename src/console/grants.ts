import type { GrantInfo } from '../schema/grant.js';
import { get, isPerson, mayChange, request, session } from './api.js';
import { ask } from './dialog.js';
import { badge, button, type Child, empty, h, heading, link, showNotice, table, time } from './dom.js';
import { packsCard } from './packs.js';
import { ruleList } from './rules.js';
import { describeAgentsOf, describeSignerOf } from './wording.js';

const RULES_SHOWN = 5;
const TOOLS_SHOWN = 3;

function more(id: string, count: number, rest: Child): Child {
  return h('details', { id }, h('summary', {}, `${count} more`), rest);
}

export async function grantsView({ all, pack, agent }: Record<string, string>): Promise<Child> {
  const { grants } = await get<{ grants: GrantInfo[] }>(all ? 'grants?all=true' : 'grants');
  const packs = mayChange() && !isPerson() && (await packsCard(pack, agent));
  return [
    heading(
      'Grants',
      'What you have signed for. ',
      all ? link('grants', 'Show only live ones') : link('grants?all=1', 'Show ended ones too'),
    ),
    pack && packs,
    grants.length > 0
      ? h('section', { class: 'card flush', 'aria-label': 'Grants' }, grantTable(grants.reverse()))
      : empty(
          all ? 'No grants' : 'No live grants',
          'Until there is one, every call asks. Sign one with ',
          h('code', {}, 'zonegate grant'),
          '.',
        ),
    !pack && packs,
  ];
}

function rulesOf({ id, allow, approves }: GrantInfo): Child {
  if (approves) return link(`decisions/${approves.decision}`, 'one approved call');
  const [first, rest] = [allow.slice(0, RULES_SHOWN), allow.slice(RULES_SHOWN)];
  return [ruleList(first), rest.length > 0 && more(`rules-${id}`, rest.length, ruleList(rest))];
}

/** A grant for a wider group than the session's own is also other people's. */
function mayRevoke({ agent, group }: GrantInfo): boolean {
  return !group || (session()?.agents ?? []).some((own) => own.endsWith('*') && agent.startsWith(own.slice(0, -1)));
}

async function revoke(grant: GrantInfo): Promise<void> {
  const { id, tools, allow, approves, expiresAt } = grant;
  const details = [
    h(
      'p',
      {},
      h('strong', {}, tools.join(', ')),
      ` for ${describeAgentsOf(grant)}`,
      grant.session && ` in session ${grant.session}`,
      ', until ',
      time(expiresAt),
    ),
    approves ? h('p', {}, 'one approved call') : ruleList(allow),
    h('p', 'muted', 'Its id is ', h('code', {}, id), '. It cannot be brought back.'),
  ];
  if (!(await ask('Revoke this grant?', details, 'Revoke', 'danger'))) return;
  await request('DELETE', `grants/${id}`);
  showNotice('Revoked.');
}

function grantTable(grants: GrantInfo[]): Child {
  return table(grants, {
    Status: ({ status }) => badge(status),
    Tools: ({ id, tools }) => [
      h('strong', {}, tools.slice(0, TOOLS_SHOWN).join(', ')),
      tools.length > TOOLS_SHOWN &&
        more(`tools-${id}`, tools.length - TOOLS_SHOWN, tools.slice(TOOLS_SHOWN).join(', ')),
      h('p', {}, h('code', 'muted', id)),
    ],
    Allows: rulesOf,
    For: (grant) => [
      describeAgentsOf(grant),
      grant.session && h('p', 'muted', `session ${grant.session}`),
      grant.unattended && h('p', 'muted', 'unattended'),
      grant.uses !== undefined && h('p', 'muted', `${grant.spent} of ${grant.uses} used`),
      grant.act && h('p', 'muted', `signed by ${describeSignerOf(grant)}`),
    ],
    Expires: ({ expiresAt }) => h('span', 'muted', time(expiresAt)),
    ...(mayChange() && {
      Action: (grant: GrantInfo) =>
        grant.status === 'live' && mayRevoke(grant) && button('Revoke', 'danger', () => revoke(grant)),
    }),
  });
}
