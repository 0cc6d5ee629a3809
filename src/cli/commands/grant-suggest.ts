import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { Document, isScalar, isSeq, visit } from 'yaml';
import type { Gap } from '../../policy/authoring/suggest.js';
import type { Terms } from '../../schema/grant.js';
import { messageOf, ZonegateError } from '../../util/errors.js';
import { unquoted } from '../../util/typographic-quotes.js';
import { type RecordedFilter, recordedDecisions } from '../listings.js';
import { agentOption, duration, jsonOption } from '../options.js';
import { note, print, printJson } from '../output.js';
import { withSidecar } from '../sidecar.js';

interface SuggestOptions extends RecordedFilter {
  unconfirmed?: boolean;
  out?: string;
  json?: boolean;
}

const GAPS: Record<Gap, string> = {
  untrusted: 'named a value that was seen only in untrusted content',
  unconfirmed: 'named a destination that the model made up or decoded (--unconfirmed includes those)',
  inexact: 'had an opaque command, an undeclared value or a secret, which no exact rule can name',
  unrequested: 'had no destination, and nobody asked for them (a grant with --unattended covers those)',
  refused: 'were denied for a reason that no grant lifts',
};

export function addSuggest(grant: Command): void {
  grant
    .command('suggest')
    .description('draft the narrowest grants that cover recorded calls, one for each tool')
    .addOption(new Option('--since <duration>', 'how far back').argParser(duration).default(duration('7d'), '7d'))
    .addOption(agentOption())
    .option('--session <name>', 'only calls of this session')
    .option('--tool <name>', 'only calls of this tool')
    .option('--unconfirmed', 'also include destinations that neither you nor any content named')
    .option('--out <dir>', 'write each grant to a file of its own, for "zonegate grant --file"')
    .addOption(jsonOption())
    .action(suggest);
}

async function suggest({ unconfirmed, out, json, ...filter }: SuggestOptions): Promise<void> {
  const { GrantDraft } = await import('../../policy/authoring/suggest.js');
  const draft = new GrantDraft(unconfirmed);
  await withSidecar(async (sidecar) => {
    for await (const { items: page } of recordedDecisions(sidecar, filter))
      for (const decision of page) draft.add(decision);
  });
  const { grants, gaps } = draft;
  const files = out === undefined ? undefined : save(grants, out);
  if (json) printJson({ grants, uncovered: Object.fromEntries(gaps) });
  else if (grants.length > 0) print(files?.join('\n') ?? grants.map(toYaml).join('---\n').trimEnd());

  for (const [gap, ids] of gaps) note(`Not covered: ${ids.length} that ${GAPS[gap]}. See: zonegate explain ${ids[0]}`);
  const agent = filter.agent === 'default' ? '' : ` --agent ${filter.agent}`;
  if (grants.length === 0) note('No recorded call suggests a grant.');
  else
    note(
      `Nothing is signed. Read each grant${out ? '' : ', save it (--out DIR)'} and run: zonegate grant${agent} --file FILE --for 30d`,
    );
}

function toYaml(terms: Terms): string {
  const document = new Document(terms);
  visit(document, (_, node) => {
    if (isSeq(node) && node !== document.get('allow')) node.flow = true;
    // Left plain, its typographic quotes would be read as no part of it.
    if (isScalar(node) && unquoted(String(node.value)) !== String(node.value)) node.type = 'QUOTE_DOUBLE';
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** It replaces no file, since the user may have edited an earlier draft. */
function save(grants: Terms[], folder: string): string[] {
  try {
    mkdirSync(folder, { recursive: true });
    return grants.map((terms) => {
      const stem = join(
        folder,
        String(terms.tools[0])
          .replace(/[^\w-]+/g, '_')
          .slice(0, 100),
      );
      let file = `${stem}.yaml`;
      for (let copy = 2; existsSync(file); copy++) file = `${stem}-${copy}.yaml`;
      writeFileSync(file, toYaml(terms), { flag: 'wx' });
      return file;
    });
  } catch (error) {
    throw new ZonegateError('invalid_file', `Cannot write to ${folder}: ${messageOf(error)}`);
  }
}
