import { type Command, Option } from 'commander';
import { packGrant } from '../grants/packs.js';
import { canonicalTerms } from '../grants/rules.js';
import { defaultBundle } from '../policy/bundle.js';
import { type Terms, termsSchema } from '../schema/grant.js';
import { localFileSystem } from '../targets/kinds/file-system.js';
import { parseOrThrow, ZonegateError } from '../util/errors.js';
import { readText } from '../util/text-file.js';
import { parseYaml } from '../util/yaml.js';
import { describeTerms } from './describe.js';
import { listOf, repeated, wholeNumber } from './options.js';
import { addWorkspaceOptions, type WorkspaceOptions, workspaceTermsFrom } from './workspace-terms.js';

const RULE_FLAGS = {
  email: 'an address, *@acme.example, *@*.acme.example or *',
  channel: "a channel, '#team-*' or *",
  path: 'a file, DIR/** or DIR/*.md',
  url: 'a URL, https://d.example/**, https://*.d.example/** or *',
  link: 'links in outgoing text, written as for --url; use it with --from',
  command: "a program and its leading words, as in 'git status'",
  id: 'another identifier, as SPACE=VALUE: iban=DE00…, person=*',
};
type RuleFlag = keyof typeof RULE_FLAGS;

export interface TermOptions
  extends WorkspaceOptions,
    Partial<Record<RuleFlag | 'tool' | 'from' | 'param' | 'pack', string[]>> {
  session?: string;
  uses?: number;
  unattended?: boolean;
  file?: string;
}

export function addTermOptions(command: Command): Command {
  command.option('--tool <name>', 'a tool or a glob (repeatable, as is each rule below)', repeated);
  for (const [flag, description] of Object.entries(RULE_FLAGS))
    command.option(`--${flag} <match>`, description, repeated);
  return addWorkspaceOptions(command)
    .option('--from <origin>', 'also accept this origin or label; "any" accepts all', repeated)
    .option('--param <name>', 'apply the rules only to this parameter', repeated)
    .option('--session <name>', 'only in this session')
    .option('--uses <n>', 'only for this many calls', wholeNumber(1))
    .option('--unattended', 'its tools need no request from you, as in a scheduled job or behind the MCP proxy')
    .addOption(
      new Option('--pack <name>', 'everyday work with one service, such as gmail or slack (repeatable)')
        .argParser(repeated)
        .conflicts('workspace'),
    )
    .addOption(new Option('--file <file>', 'read the terms from YAML or JSON').conflicts(['workspace', 'pack']));
}

/** Terms in canonical form, and a summary where listing them would not help. */
export interface Drafted {
  terms: Terms;
  summary?: string;
}

/** The grants that the options ask for. Each pack has its own, so that one's rules do not reach another's tools. */
export function grantsFrom(options: TermOptions): Drafted[] {
  const names = listOf(options.pack);
  if (!names) return [termsFrom(options)];
  const { packs } = defaultBundle().declarations;
  return [...new Set(names)].map((name) => {
    const { terms } = termsFrom(options, packGrant(name, packs));
    return { terms, summary: `The pack for ${packs?.[name.toLowerCase()]?.about}:\n${describeTerms(terms)}` };
  });
}

function termsFrom(options: TermOptions, pack?: Terms): Drafted {
  const place = { files: localFileSystem, cwd: process.cwd() };
  const workspace = workspaceTermsFrom(options, place);
  const file = options.file === undefined ? undefined : parseYaml(termsSchema, readText(options.file), options.file);
  const base: { tools: string[]; allow: object[] } | undefined = workspace ?? pack ?? file;
  const extra = { tools: listOf(options.tool) ?? [], allow: rulesFrom(options) };
  if (!base && extra.tools.length === 0)
    throw new ZonegateError('invalid_request', 'Give --tool, --pack, --workspace or --file. See --help');

  const asked = {
    tools: [...(base?.tools ?? []), ...extra.tools],
    allow: [...(base?.allow ?? []), ...extra.allow],
    session: options.session ?? file?.session,
    uses: options.uses ?? file?.uses,
    unattended: options.unattended ?? file?.unattended,
  };
  const terms = canonicalTerms(parseOrThrow(termsSchema, asked, 'invalid_grant'), place);
  if (!workspace) return { terms };
  const added = { ...terms, tools: ['those above', ...extra.tools], allow: terms.allow.slice(base?.allow.length) };
  const hasMore = extra.tools.length + extra.allow.length > 0 || terms.unattended;
  return { terms, summary: [workspace.summary, ...(hasMore ? [describeTerms(added)] : [])].join('\n') };
}

function rulesFrom(options: TermOptions): object[] {
  const limits = { from: listOf(options.from), params: listOf(options.param), effect: options.readOnly && 'read' };
  const rules = (Object.keys(RULE_FLAGS) as RuleFlag[]).flatMap((flag) =>
    (options[flag] ?? []).map((match) => {
      if (flag !== 'id') return { kind: flag, match, ...limits };
      const [, space, value] = /^([^=]+)=(.+)$/.exec(match) ?? [];
      if (!space)
        throw new ZonegateError('invalid_request', `--id ${match}: write it as SPACE=VALUE, as in iban=DE00…`);
      return { kind: `id:${space}`, match: value, ...limits };
    }),
  );
  if (rules.length === 0 && (limits.from || limits.params)) {
    throw new ZonegateError('invalid_request', '--from and --param need a rule to apply to, such as --email');
  }
  return rules;
}
