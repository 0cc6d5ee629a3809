import { type Command, Option } from 'commander';
import type { Confirmation, Promotion, Recalled, RecallInfo, RecordConflict } from '../../schema/memory-answers.js';
import { type RecordInfo, recordStatusSchema, zoneSchema } from '../../schema/memory-record.js';
import { ZonegateError } from '../../util/errors.js';
import { toIso } from '../../util/time.js';
import { quote } from '../describe.js';
import { fetchPages } from '../listings.js';
import { agentOption, duration, jsonOption, wholeNumber } from '../options.js';
import { inert, note, print, printJson, printList, shortTime, tabulate } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { registerImport } from './memory-import.js';
import { registerRepair } from './memory-repair.js';
import { type Claims, contentOptions, describeDraft, draftOf, signRecords } from './memory-signing.js';

type Options = Record<string, string | number | undefined> & { json?: boolean; limit?: number };

const COLUMNS = {
  ID: (record: RecordInfo) => record.id,
  ZONE: (record: RecordInfo) => [record.zone, record.basis ?? ''].join(' '),
  STATUS: (record: RecordInfo) => record.status,
  SOURCE: (record: RecordInfo) => record.source,
  TEXT: (record: RecordInfo) => (record.text.length > 100 ? `${record.text.slice(0, 99)}…` : record.text),
};

export function register(program: Command): void {
  const memory = program.command('memory').description('look at, confirm and repair what the agent remembers');
  const command = (usage: string, description: string): Command =>
    memory.command(usage).description(description).addOption(jsonOption());
  const listing = (usage: string, description: string): Command =>
    command(usage, description).addOption(agentOption()).option('--limit <n>', 'how many', wholeNumber(1), 100);
  const inRole = (usage: string, description: string, role: string): Command =>
    command(usage, description)
      .addOption(agentOption())
      .option('--role <role>', 'act in this role', role)
      .option('--session <name>', 'act in this session (default: cli)')
      .option('--subject <name>', 'act for this subject');

  listing('list', 'list records, newest first')
    .addOption(
      new Option('--status <status>', 'the default is active and candidate').choices(recordStatusSchema.options),
    )
    .addOption(new Option('--zone <zone>', 'only this zone').choices(zoneSchema.options))
    .option('--source <source>', 'only from this source')
    .option('--key <key>', 'only under this key')
    .option('--scope <scope>', 'only in this scope')
    .option('--subject <name>', "only this subject's")
    .action(async (options: Options) =>
      printList(await fetchAll<RecordInfo>('', 'records', options), options.json, 'No records.', COLUMNS),
    );
  command('show <id>', 'print all of a record').action(show);
  listing('conflicts', 'list the keys under which records disagree').action(conflicts);
  listing('recalls', 'list what was recalled, newest first')
    .option('--record <id>', 'only recalls that gave this record')
    .option('--session <name>', 'only in this session')
    .action(recalls);
  contentOptions(inRole('remember <text>', 'write a note to D2; "zonegate trust" signs one for D1', 'assistant'))
    .option('--for <duration>', 'let it expire, as in 90d', duration)
    .action(remember);
  inRole('recall <query>', 'print what an agent would be given', 'assistant')
    .option('--scope <scope>', 'also search this scope')
    .option('--limit <n>', 'how many (default: 15)', wholeNumber(1))
    .action(recall);
  inRole('promote <id>', 'ask the policy to let a record into D1, as context', 'gatekeeper').action(promote);
  command('confirm <id...>', 'sign records, such as candidates, as they stand')
    .option('--no-destinations', 'authorize nothing, as for "never mail eve@other.example"')
    .option('--anyway', 'even though it contradicts a record of your own, which it then outranks')
    .action(confirm);
  registerImport(memory);
  registerRepair(memory);
  memory
    .command('serve')
    .description('serve the MCP tools "remember" and "recall" on stdio, with $ZONEGATE_TOKEN')
    .option('--role <role>', 'the role of a host token', 'assistant')
    .addOption(new Option('--session <name>', "the host's session (default: a new one)").env('ZONEGATE_SESSION'))
    .option('--scope <scope>', 'keep notes in this scope')
    .action(serve);
}

function fetchAll<Item>(path: string, field: string, { json: _, limit = 100, ...filter }: Options): Promise<Item[]> {
  return withSidecar(async (sidecar) => {
    const { items, hasMore } = await fetchPages<Item>(sidecar, path, field, filter, limit);
    if (hasMore) note(`These are the first ${limit}. Raise --limit for more.`);
    return items;
  });
}

function getRecord(sidecar: Sidecar, id: string): Promise<RecordInfo> {
  return sidecar.get(`/v1/memory/${encodeURIComponent(id)}`);
}

function post<Result>(
  path: string,
  body: { session?: string; subject?: string; [field: string]: unknown },
): Promise<Result> {
  const session = body.session ?? (body.subject ? `cli-${crypto.randomUUID()}` : 'cli');
  return withSidecar((sidecar) => sidecar.post(`/v1/memory${path}`, { ...body, session }));
}

async function show(id: string, { json }: Options): Promise<void> {
  const record = await withSidecar((sidecar) => getRecord(sidecar, id));
  if (json) return printJson(record);
  const shown = {
    ...record,
    destinations: record.destinations.map(({ kind, value }) => (kind === 'words' ? 'its names and numbers' : value)),
  };
  print(
    tabulate(
      Object.entries(shown)
        .map(([name, value]) => [name, [value].flat().join(', ')])
        .filter(([, value]) => value),
    ),
  );
}

async function conflicts(options: Options): Promise<void> {
  const found = await fetchAll<RecordConflict>('/conflicts', 'conflicts', options);
  if (options.json) return printJson(found);
  printList(
    found.flatMap(({ records }) => records),
    false,
    'No conflicts.',
    { KEY: ({ key }) => key ?? '', ...COLUMNS },
  );
}

async function recalls(options: Options): Promise<void> {
  printList(await fetchAll<RecallInfo>('/recalls', 'recalls', options), options.json, 'No recalls.', {
    ID: ({ id }) => id,
    AT: ({ at }) => shortTime(at),
    SESSION: ({ session }) => session,
    ROLE: ({ role }) => role,
    RECORDS: ({ records }) => String(records.length),
    QUERY: ({ query }) => query ?? '',
  });
}

async function remember(text: string, { json, for: lifetime, ...options }: Options): Promise<void> {
  const expiresAt = lifetime && toIso(Date.now() + Number(lifetime));
  const record = await post<RecordInfo>('', { ...options, text, expiresAt });
  if (json) printJson(record);
  else print(record.id);
}

async function recall(query: string, { json, ...options }: Options): Promise<void> {
  const recalled = await post<Recalled>('/recall', { ...options, query });
  if (json) printJson(recalled);
  else if (recalled.context) print(recalled.context);
  else note('Nothing was found.');
}

async function promote(id: string, { json, ...options }: Options): Promise<void> {
  const promotion = await post<Promotion>(`/${encodeURIComponent(id)}/promote`, options);
  if (json) printJson(promotion);
  else if (promotion.promoted) note(`${id} is in D1, as ${promotion.record?.basis}`);
  else
    print(
      tabulate(promotion.reasons.map(({ code, value, message }) => [code, value ? `${message}: ${value}` : message])),
    );
  if (!promotion.promoted) process.exitCode = 1;
}

async function confirm(
  ids: string[],
  { json, destinations, anyway }: { json?: boolean; destinations: boolean; anyway?: boolean },
): Promise<void> {
  const signed = await withSidecar(async (sidecar) => {
    const drafts: Claims[] = [];
    for (const id of new Set(ids)) {
      const { type, status, sources, subject } = await getRecord(sidecar, id);
      const { claims, outranks } = await sidecar.get<Confirmation>(`/v1/memory/${encodeURIComponent(id)}/confirmation`);
      const [own] = outranks;
      if (own && !anyway) {
        const why = `The record ${id}, from ${sources.join(', ')}, contradicts your own ${own.id}: ${quote(own.text)}`;
        throw new ZonegateError('conflict', inert(`${why}. To rank it above that, add --anyway`));
      }
      const draft = await draftOf(sidecar, claims, destinations);
      const whose = subject ? ` of the subject ${subject}` : '';
      note(`${inert(`The ${status} ${type} ${id}${whose}, from ${sources.join(', ')}:`)}\n${describeDraft(draft)}`);
      drafts.push(draft.claims);
    }
    await confirmAtTerminal('Sign?');
    return signRecords(sidecar, drafts);
  });
  if (json) printJson(signed);
  else print(signed.map(({ id }) => id).join('\n'));
}

async function serve({ role, session, scope }: { role: string; session?: string; scope?: string }): Promise<void> {
  const [{ serveStdio }, { memoryServer }, { Zonegate }, { SessionMemory }] = await Promise.all([
    import('@modelcontextprotocol/server/stdio'),
    import('../../client/adapters/memory-server.js'),
    import('../../client/zonegate.js'),
    import('../../client/memory.js'),
  ]);
  const memory = new SessionMemory(new Zonegate().session(session || `memory-${crypto.randomUUID()}`, { role }));
  serveStdio(() => memoryServer(memory, scope));
}
