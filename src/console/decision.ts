import type { Reason } from '../schema/decision.js';
import type { Explanation } from '../schema/explanation.js';
import { answerPanel } from './answer.js';
import { get, isPerson, mayChange } from './api.js';
import { askedBefore } from './approvals.js';
import {
  badge,
  type Child,
  card,
  caution,
  command,
  destination,
  h,
  heading,
  labelled,
  link,
  pathTo,
  table,
  time,
  traceLink,
} from './dom.js';
import { outcomeBadges } from './outcome.js';
import { pathDiagram } from './path.js';
import { callAfter } from './queue.js';
import { ruleLine } from './rules.js';
import { withKey } from './shortcuts.js';
import { describeSigner, meaningOfReason, remarksOn } from './wording.js';

export async function decisionView(id: string): Promise<Child> {
  const decision = await get<Explanation>(`decisions/${id}/explanation`);
  const { at, agent, subject, session, role, tool, reasons, paths, status, answeredBy } = decision;
  const [answer, next] = await Promise.all([answerPanel(decision), callAfter(decision)]);
  return [
    heading(
      [tool, ' ', outcomeBadges(decision)],
      [
        time(at),
        labelled({ agent, subject, role }),
        ' · session ',
        link(pathTo('decisions', { days: 'all', agent, session }), session),
        answeredBy && ` · ${status} by ${describeSigner(answeredBy)}`,
      ],
    ),
    answer &&
      h(
        'div',
        'queue',
        askedBefore(decision),
        next &&
          withKey(
            'j',
            h('a', { class: 'button quiet', id: 'next', href: `#/decisions/${next.id}` }, 'Next waiting call'),
          ),
      ),
    paths.length > 0 &&
      card(
        'Where it came from',
        paths.map((path) => pathDiagram(decision, path)),
      ),
    h(
      'div',
      'columns',
      h(
        'div',
        {},
        reasons.length > 0 &&
          card(
            'Why it was refused',
            h(
              'ul',
              'reasons',
              reasons.map((reason) => reasonItem(reason, Boolean(answer))),
            ),
            packLink(decision),
          ),
        decision.observed &&
          card(
            'Observed rules that would refuse it',
            h(
              'ul',
              'reasons',
              decision.observed.map(({ code, message }) => h('li', {}, `${code}: ${message}`)),
            ),
          ),
        targetsCard(decision),
        argumentsCard(decision),
      ),
      h('div', {}, answer, basisCard(decision)),
    ),
  ];
}

function reasonItem({ code, value, message, fix, rule }: Reason, isAnswerable: boolean): Child {
  const advice = isAnswerable ? fix.replace(/^zonegate approve \w+(?: --session)?(?: +# )?/, '') : fix;
  return h(
    'li',
    {},
    h('p', 'title', rule ? message : meaningOfReason(code), badge(code)),
    value ? h('p', {}, destination(value)) : !rule && h('p', {}, message),
    advice.startsWith('zonegate ') && !rule ? command(advice) : advice && h('p', 'muted', advice),
  );
}

function packLink({ agent, pack, grants }: Explanation): Child {
  if (!pack || grants.length > 0 || !mayChange() || isPerson()) return undefined;
  return h('p', {}, link(pathTo('grants', { pack: pack.name, agent }), `Sign the grant of the pack ${pack.name}`));
}

function targetsCard({ targets }: Explanation): Child {
  if (targets.length === 0) return undefined;
  return card(
    'Destinations',
    table(targets, {
      Parameter: ({ param }) => param,
      Value: ({ value, opaque, invalid }) => [
        traceLink(value, destination(value)),
        caution(value),
        (opaque ?? invalid) && h('p', 'muted', opaque ?? invalid),
      ],
      Origin: (target) => [target.origins.map(badge), remarksOn(target).map((remark) => h('p', 'muted', remark))],
    }),
  );
}

/** Nothing here is folded or clipped: the approver sees all that the tool would get. */
function argumentsCard({ args, whole, cwd }: Explanation): Child {
  if (!args) return card('The call', h('p', 'muted', 'Its arguments are no longer kept.'));
  const rows = Object.entries(args).map(([name, value]) => [
    h('dt', {}, name),
    h('dd', {}, h('pre', {}, typeof value === 'string' ? value : JSON.stringify(value, null, 2))),
  ]);
  return card(
    whole ? 'The whole call' : 'The call, cut short',
    rows.length > 0 ? h('dl', 'arguments', rows) : h('p', 'muted', 'It has no arguments.'),
    cwd && h('p', 'muted', 'In the folder ', destination(cwd)),
  );
}

function basisCard({ id, tool, grants, approvals, spent, signers, policy }: Explanation): Child {
  const idLine = (grant: string): Child => [
    h('p', {}, h('code', 'muted', grant), spent.includes(grant) && [' ', badge('spent a use')]),
    signers[grant] && h('p', 'muted', `Signed by ${describeSigner(signers[grant])}`),
  ];
  const considered = [
    grants.map(({ id, rules }) => [
      idLine(id),
      h('ul', 'rules', rules.length > 0 ? rules.map(ruleLine) : h('li', {}, 'no rule for these destinations')),
    ]),
    approvals.map(({ id }) => [idLine(id), h('ul', 'rules', h('li', {}, 'an approval of this call'))]),
  ];
  return card(
    'Grants considered',
    grants.length + approvals.length > 0 ? considered : h('p', 'muted', `No live grant named ${tool}.`),
    h(
      'dl',
      'facts',
      h('dt', {}, 'Policy'),
      h('dd', {}, h('code', {}, policy)),
      h('dt', {}, 'Decision'),
      h('dd', {}, h('code', {}, id)),
    ),
  );
}
