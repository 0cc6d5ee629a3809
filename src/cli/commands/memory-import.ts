import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Decision } from '../../schema/decision.js';
import { type RecordInfo, textSchema } from '../../schema/memory-record.js';
import { localFileSystem } from '../../targets/kinds/file-system.js';
import { parsePath } from '../../targets/kinds/path.js';
import { ZonegateError } from '../../util/errors.js';
import { newId } from '../../util/ids.js';
import { runsOf } from '../../util/slices.js';
import { readText } from '../../util/text-file.js';
import { toIso } from '../../util/time.js';
import { fetchPages } from '../listings.js';
import { agentOption, jsonOption, withQuery } from '../options.js';
import { inert, note, print, printJson } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { describeFindings, draftOf, type RecordDraft, signRecords, warningOf } from './memory-signing.js';

interface Options {
  agent: string;
  sign?: string;
  context?: string;
  json?: boolean;
}

/** A new or changed entry of a file. */
interface Item extends RecordDraft {
  number: number;
  place: string;
  warnings: string[];
}

type Choice = 'sign' | 'context' | 'keep';

export function registerImport(memory: Command): void {
  memory
    .command('import <file...>')
    .description('review the entries of MEMORY.md and the like, and sign those that you choose')
    .option(
      '--sign <entries>',
      'sign these with their destinations, as in 1,3-5; or without, as "clean" (no warning) or "all"',
    )
    .option('--context <entries>', 'sign these too, but let them authorize no destination')
    .addOption(agentOption())
    .addOption(jsonOption())
    .action((files: string[], options: Options) => withSidecar((sidecar) => importFiles(sidecar, files, options)));
}

async function importFiles(sidecar: Sidecar, files: string[], options: Options): Promise<void> {
  const items: Item[] = [];
  const removed: RecordInfo[] = [];
  for (const file of new Map(files.map((name) => [resolve(name), name])).values()) {
    removed.push(...(await compare(sidecar, file, options.agent, items)));
  }
  const isTold = options.sign !== undefined || options.context !== undefined;
  const isAsked = !isTold && !options.json && process.stdin.isTTY === true;
  const choices = isTold ? choicesFrom(options, items) : new Map<Item, Choice>();
  for (const item of options.json ? [] : items) {
    print(describeItem(item));
    if (isAsked) choices.set(item, await ask(item));
  }
  if (!options.json)
    for (const { id, text } of removed) print(inert(`Gone from the file: ${text} (zonegate memory revoke ${id})`));

  const chosen = items.filter((item) => choices.has(item) && choices.get(item) !== 'keep');
  if (isTold && chosen.some((item) => choices.get(item) === 'sign' && item.findings.length > 0))
    await confirmAtTerminal('Make the destinations of the chosen entries trusted?');
  const signed = await signRecords(
    sidecar,
    chosen.map((item) => (choices.get(item) === 'sign' ? item.claims : { ...item.claims, destinations: [] })),
  );
  const kept = items.filter((item) => choices.get(item) === 'keep');
  for (const run of runsOf(kept, 100)) {
    await sidecar.post('/v1/memory/import', { agent: options.agent, entries: run.map(candidateOf) });
  }

  if (options.json) {
    const entries = items.map((item) => {
      const { number, place, claims, findings, warnings } = item;
      return { number, place, text: claims.text, destinations: findings, warnings, choice: choices.get(item) };
    });
    printJson({ entries, signed, removed });
  } else if (items.length === 0) note('No entry is new.');
  else if (choices.size === 0) note('Nothing was imported. Choose entries with --sign, or run this in a terminal.');
  else {
    const untrusted = chosen.filter((item) => choices.get(item) === 'context' && item.findings.length > 0).length;
    note(`Signed ${signed.length}. Kept ${kept.length} in D2, as candidates.`);
    if (untrusted > 0)
      note(
        `${untrusted} of the signed name destinations, which stay untrusted. To trust one's: zonegate memory confirm ID`,
      );
  }
}

/** Adds the file's new entries to `items`, and gives the live records whose entries it no longer has. */
async function compare(sidecar: Sidecar, file: string, agent: string, items: Item[]): Promise<RecordInfo[]> {
  const { entriesOfNotes } = await import('../../memory/notes-file.js');
  const entries = entriesOfNotes(readText(file));
  const path = parsePath(resolve(file), { files: localFileSystem }).value;
  const source = `file:${path}`;
  const list = async (status?: string): Promise<RecordInfo[]> =>
    (await fetchPages<RecordInfo>(sidecar, '', 'records', { agent, source, status })).items.filter(
      ({ author }) => author === 'user' || author === 'import',
    );
  const live = await list();
  const seen = new Set(
    [live, await list('replaced'), await list('revoked'), await list('quarantined')].flat().map(({ text }) => text),
  );
  const byAgent = (await wasWrittenBy(sidecar, agent, path)) ? ['the agent has written to this file'] : [];

  for (const { line, text } of entries) {
    const place = `${file}:${line}`;
    const [problem] = textSchema.safeParse(text).error?.issues ?? [];
    if (problem) throw new ZonegateError('invalid_file', `${place}: this entry cannot be a record: ${problem.message}`);
    if (seen.has(text)) continue;
    seen.add(text);
    const draft = await draftOf(sidecar, { sub: agent, text, source }, true, dirname(path));
    items.push({ ...draft, number: items.length + 1, place, warnings: byAgent });
  }
  const texts = new Set(entries.map(({ text }) => text));
  return live.filter(({ text }) => !texts.has(text));
}

/** Whether the latest calls that named a file hold a write that was not denied. */
async function wasWrittenBy(sidecar: Sidecar, agent: string, path: string): Promise<boolean> {
  const query = withQuery('/v1/decisions', { agent, value: path, decision: 'allow,ask', limit: 1000 });
  const { decisions } = await sidecar.get<{ decisions: Decision[] }>(query);
  return decisions.some(({ targets }) => targets.some(({ value, effect }) => value === path && effect !== 'read'));
}

function isClean({ warnings, findings }: Item): boolean {
  return warnings.length === 0 && !findings.some(warningOf);
}

function describeItem({ number, place, claims, findings, warnings }: Item): string {
  const heading = inert(`${number}. ${claims.text.replace(/\s+/g, ' ')} (${place})`);
  return [heading, ...describeFindings(findings), ...warnings.map((warning) => `    WARNING: ${warning}`)].join('\n');
}

async function ask(item: Item): Promise<Choice> {
  const { default: confirm } = await import('@inquirer/confirm');
  const agrees = (message: string, byDefault: boolean): Promise<boolean> =>
    confirm({ message, default: byDefault }, { output: process.stderr });
  if (!(await agrees('Sign it?', isClean(item)))) return 'keep';
  return item.findings.length > 0 && (await agrees('Also make what it names trusted?', false)) ? 'sign' : 'context';
}

function choicesFrom({ sign = 'none', context = 'none' }: Options, items: Item[]): Map<Item, Choice> {
  const choices = new Map(items.map((item): [Item, Choice] => [item, 'keep']));
  // No program can tell a list of friends from a blocklist, so only an entry that was picked by number authorizes.
  const numbers = sign.split(',').filter((part) => /\d/.test(part));
  for (const item of named('--sign', sign, items)) choices.set(item, 'context');
  for (const item of numbers.flatMap((part) => named('--sign', part, items))) choices.set(item, 'sign');
  for (const item of named('--context', context, items)) choices.set(item, 'context');
  return choices;
}

function named(flag: string, list: string, items: Item[]): Item[] {
  return list.split(',').flatMap((part) => {
    const word = part.trim().toLowerCase();
    const byWord = new Map([
      ['all', items],
      ['clean', items.filter(isClean)],
      ['none', []],
    ]).get(word);
    if (byWord) return byWord;
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(word) ?? [];
    if (Number(first) >= 1 && Number(first) <= Number(last) && Number(last) <= items.length) {
      return items.slice(Number(first) - 1, Number(last));
    }
    throw new ZonegateError(
      'invalid_request',
      `${flag} ${part}: give clean, all, none, or numbers from 1 to ${items.length}`,
    );
  });
}

function candidateOf({ claims: { sub, text, source = '' } }: Item): { record: RecordInfo } {
  const now = Date.now();
  const origin = { source, sources: [source], author: 'import', parents: [], evidence: [], destinations: [] };
  return {
    record: {
      id: newId(now),
      agent: sub,
      zone: 'D2',
      status: 'candidate',
      type: 'fact',
      text,
      ...origin,
      version: 1,
      createdAt: toIso(now),
    },
  };
}
