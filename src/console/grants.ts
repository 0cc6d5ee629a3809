import type { GrantInfo } from '../schema/grant.js';
import { get, mayChange, request, session } from './api.js';
import { badge, button, type Child, destination, empty, h, heading, link, showNotice, table, time } from './dom.js';
import { type AnyRule, describeAgentsOf, describeSignerOf, limitsOf } from './wording.js';

const RULES_SHOWN = 5;
const TOOLS_SHOWN = 3;

function more(count: number, rest: Child): Child {
  return h('details', {}, h('summary', {}, `${count} more`), rest);
}

export function ruleLine(rule: AnyRule): Child {
  return h(
    'li',
    {},
    h('span', 'muted', `${rule.kind} `),
    destination(rule.match),
    h('span', 'muted', ` ${limitsOf(rule).join(' ')}`),
  );
}

export async function grantsView({ all }: Record<string, string>): Promise<Child> {
  const { grants } = await get<{ grants: GrantInfo[] }>(all ? 'grants?all=true' : 'grants');
  return [
    heading(
      'Grants',
      'What you have signed for. ',
      all ? link('grants', 'Show only live ones') : link('grants?all=1', 'Show ended ones too'),
    ),
    grants.length > 0
      ? h('section', { class: 'card flush', 'aria-label': 'Grants' }, grantTable(grants.reverse()))
      : empty(
          all ? 'No grants' : 'No live grants',
          'Until there is one, every call asks. Sign one with ',
          h('code', {}, 'zonegate grant'),
          '.',
        ),
  ];
}

function rulesOf({ allow, approves }: GrantInfo): Child {
  if (approves) return link(`decisions/${approves.decision}`, 'one approved call');
  const [first, rest] = [allow.slice(0, RULES_SHOWN), allow.slice(RULES_SHOWN)];
  return [
    h('ul', 'rules', first.length > 0 ? first.map(ruleLine) : h('li', 'muted', 'calls with no destination')),
    rest.length > 0 && more(rest.length, h('ul', 'rules', rest.map(ruleLine))),
  ];
}

/** A grant for a wider group than the session's own is also other people's. */
function mayRevoke({ agent, group }: GrantInfo): boolean {
  return !group || (session()?.agents ?? []).some((own) => own.endsWith('*') && agent.startsWith(own.slice(0, -1)));
}

async function revoke({ id, tools }: GrantInfo): Promise<void> {
  if (!confirm(`Revoke this grant for ${tools.join(', ')}? It cannot be brought back.`)) return;
  await request('DELETE', `grants/${id}`);
  showNotice('Revoked.');
}

function grantTable(grants: GrantInfo[]): Child {
  return table(grants, {
    Status: ({ status }) => badge(status),
    Tools: ({ id, tools }) => [
      h('strong', {}, tools.slice(0, TOOLS_SHOWN).join(', ')),
      tools.length > TOOLS_SHOWN && more(tools.length - TOOLS_SHOWN, tools.slice(TOOLS_SHOWN).join(', ')),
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
