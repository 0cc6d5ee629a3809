import type { Command } from 'commander';
import type { Decision } from '../../audit/decision.js';
import { approvalOf, standingGrantOf } from '../../grants/approvals.js';
import { GRANT_TYPE, type GrantInfo } from '../../grants/claims.js';
import { DAY, MINUTE } from '../../time.js';
import { describeDecision, describeTerms } from '../describe.js';
import { duration, expiryIn, jsonOption } from '../options.js';
import { note, printJson, shortTime } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';

interface ApproveOptions {
  remember?: boolean;
  for?: number;
  json?: boolean;
}

const APPROVAL_LIFETIME = 15 * MINUTE;

export function register(program: Command): void {
  program
    .command('approve <id>')
    .description('let a refused call run once')
    .option('--remember', 'also sign a standing grant for this tool and these exact destinations')
    .option('--for <duration>', 'how long the standing grant lasts (default: 90d)', duration)
    .addOption(jsonOption())
    .action((id: string, options: ApproveOptions) => withSidecar((sidecar) => approve(sidecar, id, options)));
}

async function approve(
  sidecar: Sidecar,
  id: string,
  { remember, for: lifetime = 90 * DAY, json }: ApproveOptions,
): Promise<void> {
  const decision = await sidecar.get<Decision>(`/v1/decisions/${encodeURIComponent(id)}`);
  const approval = approvalOf(decision);
  const standing = remember ? standingGrantOf(decision) : undefined;
  note(`${describeDecision(decision)}\n`);
  if (standing) note(`To remember:\n${describeTerms(standing)}\n`);
  if (approval.approves?.untrusted)
    await confirmAtTerminal('A destination above came only from untrusted content. Approve it?');

  const signer = await openSigner(sidecar);
  const submit = async (claims: object, lasts: number): Promise<GrantInfo> =>
    sidecar.post('/v1/grants', {
      grant: await signer.sign(GRANT_TYPE, { ...claims, sub: decision.agent, exp: expiryIn(lasts) }),
    });
  const grant = standing && (await submit(standing, lifetime));
  const once = await submit(approval, APPROVAL_LIFETIME);
  if (json) return printJson({ approval: once, grant });
  note(`Approved. The same call may run once before ${shortTime(once.expiresAt)}.`);
  if (grant) note(`Remembered as grant ${grant.id}, until ${shortTime(grant.expiresAt)}.`);
}
