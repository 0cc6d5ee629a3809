import { type Command, Option } from 'commander';
import type { Decision } from '../../schema/decision.js';
import type { Explanation, GrantOffer } from '../../schema/explanation.js';
import type { GrantInfo } from '../../schema/grant.js';
import { ZonegateError } from '../../util/errors.js';
import { SECOND } from '../../util/time.js';
import { RECORD_COLUMNS } from '../audit-list.js';
import { describeDecision, describeTerms } from '../describe.js';
import { duration, expiryIn, jsonOption, wholeNumber, withQuery } from '../options.js';
import { inert, note, printJson, printList, shortTime } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';

interface ApproveOptions {
  session?: boolean;
  remember?: boolean;
  anyway?: boolean;
  for?: number;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('approvals')
    .description('list the calls that wait for your answer')
    .option('--agent <name>', 'only this agent')
    .option('--before <id>', 'the page after this call')
    .option('--limit <n>', 'how many (default: 50)', wholeNumber(1, 1000))
    .addOption(jsonOption())
    .action(list);
  program
    .command('approve <id>')
    .description('let a refused call run once')
    .addOption(
      new Option('--session', 'also let this tool and these destinations pass for the rest of the session').conflicts(
        'remember',
      ),
    )
    .option('--remember', 'also sign a standing grant for this tool and these exact destinations')
    .option('--anyway', 'even though the call was rejected, or has had an approval')
    .option('--for <duration>', 'how long the standing grant lasts (default: 90d)', duration)
    .addOption(jsonOption())
    .action((id: string, options: ApproveOptions) => withSidecar((sidecar) => approve(sidecar, id, options)));
  program
    .command('reject <id>')
    .description('answer no to a refused call, or take back an unused approval')
    .action(async (id: string) => {
      await withSidecar((sidecar) => sidecar.post(`/v1/approvals/${encodeURIComponent(id)}/rejection`, {}));
      note('Rejected.');
    });
}

async function list({
  json,
  ...filter
}: {
  agent?: string;
  before?: string;
  limit?: number;
  json?: boolean;
}): Promise<void> {
  const { approvals, next } = await withSidecar((sidecar) =>
    sidecar.get<{ approvals: Decision[]; next?: string }>(withQuery('/v1/approvals', filter)),
  );
  const { RAN: _, ...columns } = RECORD_COLUMNS;
  printList(approvals, json, 'Nothing is waiting for you.', columns);
  if (next) note(`There are more: add --before ${next}`);
  if (!json && approvals.length > 0) note('Answer with "zonegate approve ID" or "zonegate reject ID".');
}

async function approve(sidecar: Sidecar, id: string, options: ApproveOptions): Promise<void> {
  const { session, remember, anyway, for: lifetime, json } = options;
  if (lifetime && !remember) throw new ZonegateError('invalid_request', '--for goes with --remember');
  const decision = await sidecar.get<Explanation>(`/v1/decisions/${encodeURIComponent(id)}/explanation`);
  const { status, offer } = decision;
  // To remember a call that has had its approval does not run it again.
  const isHeldBack = offer.once !== undefined && status !== 'pending' && !anyway;
  const once = isHeldBack ? undefined : offer.once;
  const whyNotOnce = isHeldBack
    ? `The call was ${status} already. To let it run even so, add --anyway`
    : offer.whyNotOnce;
  const { unremembered } = offer;
  if (isHeldBack && status === 'rejected') throw new ZonegateError('conflict', `${whyNotOnce}`);
  const standing = remember ? offer.standing : session ? offer.session : undefined;
  if (!once && !standing) {
    const hint = decision.offer.standing ? '. With --remember, calls like it run from now on' : '';
    throw new ZonegateError('conflict', inert(`${whyNotOnce}${hint}`));
  }
  note(`${describeDecision(decision)}\n`);
  if (standing)
    note(`${session ? 'For the rest of the session' : 'To remember'}:\n${describeTerms(standing.claims)}\n`);
  else if (session) note('Its reasons need an approval each time, so this covers only the one call.\n');
  if (remember && unremembered.length > 0) {
    note(`No exact grant lifts ${inert(unremembered.join(', '))}, so the next such call will ask again.\n`);
  }
  if (decision.decision === 'deny') {
    await confirmAtTerminal('A destination above came only from untrusted content. Approve it?');
  }

  const [{ openSigner }, { GRANT_TYPE }] = await Promise.all([import('../signer.js'), import('../../schema/grant.js')]);
  const signer = await openSigner(sidecar);
  const sign = ({ claims, seconds }: GrantOffer, lasts = seconds * SECOND): Promise<string> =>
    signer.sign(GRANT_TYPE, { ...claims, exp: expiryIn(lasts) });
  const [first, second] = await Promise.all([
    ...(standing ? [sign(standing, lifetime)] : []),
    ...(once ? [sign(once)] : []),
  ]);
  const { approval: beside, ...taken } = await sidecar.post<GrantInfo & { approval?: GrantInfo }>('/v1/grants', {
    grant: first,
    approval: second,
  });
  const [grant, approval] = standing ? [taken, beside] : [undefined, taken];

  if (json) return printJson({ approval, grant });
  if (approval) note(`Approved. The same call may run once before ${shortTime(approval.expiresAt)}.`);
  if (grant)
    note(
      `${session ? 'The session is covered by' : 'Remembered as'} grant ${grant.id}, until ${shortTime(grant.expiresAt)}.`,
    );
}
