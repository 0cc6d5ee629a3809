import type { Command } from 'commander';
import { requestJson } from '../../client/transport.js';
import { plural } from '../../console/wording.js';
import type { Erased, ErasureRequest } from '../../schema/erasure.js';
import { ZonegateError } from '../../util/errors.js';
import { HOUR } from '../../util/time.js';
import { jsonOption } from '../options.js';
import { note, print, printJson } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import { withSidecar } from '../sidecar.js';

type Options = ErasureRequest & { yes?: boolean; json?: boolean };

export function register(program: Command): void {
  program
    .command('erase')
    .description('remove all that is held about a subject or an address, for good')
    .option('--subject <name>', 'its sessions, memory and records of the log')
    .option('--address <address>', 'whatever holds this email address, phone number or chat id')
    .option('--agent <name>', 'only what this agent holds (default: every agent)')
    .option('--preview', 'only tell what would be erased')
    .option('--yes', 'do not ask')
    .addOption(jsonOption())
    .action(erase);
}

function erase({ yes, json, ...request }: Options): Promise<void> {
  return withSidecar(async ({ endpoint }) => {
    // It reads the whole log.
    const post = (body: ErasureRequest): Promise<Erased> =>
      requestJson({ ...endpoint, timeout: HOUR }, 'POST', '/v1/erasures', body);
    if (!yes && !request.preview) {
      note(describe('This erases', await post({ ...request, preview: true })));
      if (!process.stdin.isTTY) throw new ZonegateError('invalid_request', 'Nothing was erased. Add --yes to go ahead');
      await confirmAtTerminal('Erase it for good?', 'Nothing was erased');
    }
    const erased = await post(request);
    if (json) printJson(erased);
    else print(describe(request.preview ? 'This would erase' : 'Erased', erased));
  });
}

function describe(opening: string, { sessions, records, signed, lists, grants, log, texts }: Erased): string {
  const inLog = log === undefined ? 'what the log holds' : `${plural(log, 'record')} of the log`;
  const ended = [...grants.map((id) => `the grant ${id}`), ...signed.map((id) => `the signed record ${id}`)];
  return [
    `${opening} ${plural(sessions, 'session')}, ${plural(records, 'record')} of memory and ${inLog}.`,
    ...(texts ? [`Erased the text of ${plural(texts, 'event')}.`] : []),
    ...(lists.length > 0
      ? [`The address leaves ${plural(lists.length, 'list')} of contacts, and the other contacts stay.`]
      : []),
    ...(ended.length > 0 ? [`That ends ${ended.join(', ')}. Sign again what you still need of them.`] : []),
  ].join('\n');
}
