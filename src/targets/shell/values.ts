import { unescape as percentDecoded } from 'node:querystring';
import type { Effect, Target } from '../../schema/target.js';
import { type Position, targetsOf } from '../extract.js';
import { kindFromName, kindFromShape } from '../guess.js';
import { addressHeadersOf, holdsRecipientHeader } from '../kinds/mail.js';
import { isFileUrl } from '../kinds/path.js';
import { trimEnd } from '../kinds/text.js';
import { hasScheme } from '../kinds/url.js';
import { headerTargets } from '../tools/mail-targets.js';
import type { Analysis, Doubt } from './analysis.js';
import { baseName } from './builtins.js';
import { operandsOf } from './grammar.js';
import { awkOnlyFilters, sedOnlyFilters } from './languages.js';
import { whyMailIsOpaque } from './mail.js';
import { isFolder, isStream, namesPath, pathsOf } from './paths.js';
import type { Meaning, Program } from './program.js';
import type { Reading } from './reading.js';
import type { State, Stream } from './state.js';

/** One run of a program, whose words are being judged. */
export interface ProgramRun {
  analysis: Analysis;
  program: Program;
  position: Position;
  state: State;
  input: Stream;
  doubts: Doubt[];
  /** What its words may have it read whole, besides its targets. */
  reads: Set<string>;
}

// `@file`, `name=@file`, `name=<file` and `name@file`, as curl reads them.
const UPLOADED_FILE = /^(?:[^=@]*=[@<]|[\w.-]*@)(.*?)(?:;(?:type|filename)=[\w./+-]*)*$/s;
// A segment such as `CLAUDE.md` or `.husky`, but not `v1.2` or `a..b`. The file need not exist yet.
const FILE_NAME = /^(?!\s)[^\p{Cc}:]*(?<!\.)\.\p{L}[\p{L}\p{N}\p{M}\p{Cf}_-]*(?:\/|$)/u;

/** The targets of a word whose value is known and that runs nothing. */
export function targetsOfWord(run: ProgramRun, { meaning, arg: { text }, flag, rest }: Reading): Target[] {
  const { kind, effect = run.position.effect } = meaning;
  const position = { ...run.position, effect };
  if (run.program.stdin === 'mail' && holdsRecipientHeader(text)) return mailTargets(run, text);
  switch (kind) {
    case 'path':
      return [...files(run, text, position), ...copiesIn(run, text, rest ?? [], position)];
    case 'input':
      return files(run, text, { ...position, effect: meaning.effect ?? 'read' });
    case 'output':
      return text === '-' || isStream(text, 'write') ? [] : files(run, text, { ...position, effect: 'write' });
    case 'local':
      return localTargets(run, text, position);
    case 'upload':
      return uploadTargets(run, text, position);
    case 'url':
      return urlTargets(run, text, meaning, position);
    case 'download':
      return [
        ...urlTargets(run, text, meaning, position),
        ...savedNamesOf(text).flatMap((name) => files(run, name, { ...position, effect: 'write' })),
      ];
    case 'sed':
    case 'awk':
      if (!(kind === 'sed' ? sedOnlyFilters : awkOnlyFilters)(text)) {
        run.doubts.push({ why: `the ${kind} script may run a command or open a file` });
      }
      return [];
    case 'any':
      return undeclaredTargets(run, text, flag, { ...position, guessed: true });
    case 'switch':
    case 'suffix':
    case 'directory':
    case 'program':
    case 'command':
    case 'variable':
      return [];
    default:
      return values(run, kind, text, position);
  }
}

export function mailTargets(run: ProgramRun, message: string): Target[] {
  const opaque = whyMailIsOpaque(message);
  if (opaque) run.doubts.push({ why: opaque });
  const addresses = addressHeadersOf(message).flatMap((header) => headerTargets(header, run.position));
  return [...addresses, ...values(run, 'text', message, run.position)];
}

function values(run: ProgramRun, kind: Parameters<typeof targetsOf>[0], text: string, position: Position): Target[] {
  return targetsOf(kind, text, position, { ...run.analysis.context.place, cwd: run.state.cwds[0] });
}

export function files(run: ProgramRun, text: string, position: Position): Target[] {
  if (position.effect === 'read' && (text === '-' || isStream(text, 'read'))) return [];
  doubtFolder(run, text, position.effect);
  if (position.effect !== 'read' || position.shallow || !run.program.shallow)
    return pathsOf(run.analysis, text, position, run.state);
  const listed = pathsOf(run.analysis, text, { ...position, shallow: true }, run.state);
  run.analysis.listings.add(listed);
  return listed;
}

function doubtFolder({ state, doubts }: ProgramRun, path: string, effect: Effect): void {
  if (state.lost && !path.startsWith('/'))
    doubts.push({ why: 'its working folder is known only when it runs', effect });
}

/** `cp a/AGENTS.md .` writes a file that it does not name. */
function copiesIn(run: ProgramRun, folder: string, sources: { text: string }[], position: Position): Target[] {
  if (
    sources.length === 0 ||
    !(sources.length > 1 || folder.endsWith('/') || isFolder(run.analysis, folder, run.state))
  )
    return [];
  return sources.flatMap(({ text }) => files(run, `${folder}/${baseName(trimEnd(text, '/'))}`, position));
}

function urlTargets(run: ProgramRun, text: string, { scheme }: Meaning, position: Position): Target[] {
  return values(run, 'url', scheme && text && !hasScheme(text) ? `${scheme}://${text}` : text, position);
}

/** wget decodes the name, and curl does not. */
function savedNamesOf(url: string): string[] {
  const name = baseName(url.replace(/[?#].*/s, '')) || 'index.html';
  return [...new Set([name, percentDecoded(name).replaceAll('/', '%2F')])];
}

function localTargets(run: ProgramRun, text: string, position: Position): Target[] {
  if (/^(?:[a-z][a-z0-9+.-]*:\/\/|data:)/i.test(text) || isFileUrl(text)) return values(run, 'url', text, position);
  doubtFolder(run, text, position.effect);
  // `@file`, `name=file`, and git's `HEAD:file` and `:0:file`.
  const [, value = text] = /^(?:@|[\w.-]+=|[^\s:]+:|:(?:\d:)?(?!\/))(.*)$/s.exec(text) ?? [];
  return [...new Set([text, value])]
    .filter((path) => !isStream(path, 'write') && (FILE_NAME.test(path) || namesPath(run.analysis, path, run.state)))
    .flatMap((path) => files(run, path, position));
}

function uploadTargets(run: ProgramRun, text: string, position: Position): Target[] {
  const [, file] = text.length < 8192 ? (UPLOADED_FILE.exec(text) ?? []) : [];
  if (file === undefined && !/^(?:[^=@]*=[@<]|[\w.-]*@)|;\s*headers=/.test(text))
    return values(run, 'text', text, position);
  if (file === undefined || /[,;"]|^\s|\s$/.test(file)) {
    run.doubts.push({ why: 'it could send other files than it seems to name' });
  }
  if (file !== '-') return files(run, file ?? '', { ...position, effect: 'send' });
  if (run.input === undefined) run.doubts.push({ why: 'what it sends is known only when it runs' });
  return values(run, 'text', run.input ?? '', position);
}

function undeclaredTargets(run: ProgramRun, word: string, flag: string | undefined, position: Position): Target[] {
  if (flag && operandsOf(run.program).at(-1)?.kind === 'local') return localTargets(run, word, position);
  const [, key, value = ''] = /^([\w.-]+)=(.*)$/s.exec(word) ?? [];
  const named = byName(run, flag ?? key ?? '', flag || !key ? word : value, position);
  if (named.length > 0 && !named.some(({ invalid }) => invalid)) return named;

  const text = key && (kindFromShape(value) || /^@|\//.test(value)) ? value : word;
  const shape = kindFromShape(text);
  if (isStream(text, 'write')) return [];
  if (/^@[^\s@]+$/.test(text)) return files(run, text.slice(1), position);
  // `host:folder/file` is no local path, and prose with a slash in it is none unless it leads somewhere.
  const isRelative = !shape && /^[^\s:/]+\/\S*$|^\.\.$/.test(text);
  if (shape === 'path' || isRelative) return files(run, text, position);
  const leadsSomewhere =
    !shape &&
    /^[^\n]*\/[^\n]*$/.test(text.slice(0, 4097)) &&
    !text.startsWith('/') &&
    namesPath(run.analysis, text, run.state);
  return [...(leadsSomewhere ? files(run, text, position) : []), ...values(run, undefined, text, position)];
}

function byName(run: ProgramRun, name: string, text: string, position: Position): Target[] {
  const kind = kindFromName(name);
  if (kind === 'command') run.analysis.run(text, { ...run.state, variables: new Map() }, undefined);
  if (kind === undefined || kind === 'command') return [];
  return kind === 'path' ? files(run, text, position) : values(run, kind, text, position);
}
