import type { Rule } from '../schema/grant.js';
import type { InputRule } from '../schema/policy-input.js';
import type { Destination } from '../schema/target.js';
import { parseChannel } from '../targets/kinds/channel.js';
import { parseDomain, parseEmails } from '../targets/kinds/email.js';
import { parseId } from '../targets/kinds/id.js';
import { InvalidValue, refuseControls } from '../targets/kinds/invalid-value.js';
import { parseValue } from '../targets/kinds/parse.js';
import { isFileUrl, type Place, parsePath } from '../targets/kinds/path.js';
import { parseUrl } from '../targets/kinds/url.js';

/** Literal text that everything a pattern matches must have. It lets grants be indexed. */
export interface Anchor {
  at: 'start' | 'end' | 'hostEnd';
  text: string;
}

/** A rule's `match`, canonicalized as its targets are and reduced to one test that Rego can apply quickly. */
export type Pattern = { rule: InputRule } & ({ exact: Destination } | { anchor: Anchor });

type Test = Omit<InputRule, 'kind' | 'match'>;

const ANY_HOST = 'any-host';

/** Throws `InvalidValue` if the rule could never match. */
export function patternOf({ kind, match, from }: Rule, place: Place): Pattern {
  refuseControls(match);
  if (kind === 'command') return commandPattern(match, from);
  if (!match.includes('*')) return exactPattern(parseValue(kind, match, asSpelled(place)));
  if (kind === 'path' || (kind === 'url' && isFileUrl(match))) return pathPattern(match, place);
  if (kind === 'url' || kind === 'link') return urlPattern(kind, match);
  if (kind === 'email') return emailPattern(match);
  return namePattern(kind === 'channel' ? parseChannel(match) : parseId(kind, match));
}

/** A rule names the file as it is spelled, even if its folder holds that name in another Unicode form. */
function asSpelled(place: Place): Place {
  return { ...place, files: { ...place.files, entries: () => undefined } };
}

function pattern(kind: string, match: string, test: Test, at: Anchor['at'], text: string): Pattern {
  return { rule: { kind, match, ...test }, anchor: { at, text } };
}

function exactPattern([exact, another]: Destination[]): Pattern {
  if (!exact || another) throw new InvalidValue('a rule names exactly one value');
  return { rule: { kind: exact.kind, match: exact.value, equals: exact.value }, exact };
}

function commandPattern(match: string, from: string[] = []): Pattern {
  const words = match.trim().split(/\s+/);
  const [program = ''] = words;
  if (!program || /[*|&;<>`$"']/.test(match))
    throw new InvalidValue('give a program and its leading words, as in "git status"');
  if (from.some((origin) => origin !== 'any')) throw new InvalidValue('a command has no origin, so only "any" applies');
  return pattern('command', words.join(' '), { words }, 'start', program);
}

function namePattern({ kind, value }: Destination): Pattern {
  const head = literalHead(value);
  const test = value === `${head}*` ? { prefix: head } : { regex: regexOf(value, '.*') };
  return pattern(kind, value, test, 'start', head);
}

function emailPattern(match: string): Pattern {
  if (match === '*' || match === '*@*') return pattern('email', '*', { prefix: '' }, 'start', '');
  const [, rawLocal, subdomains = '', rawDomain = ''] = /^([^@]+)@(\*\.)?([^@*]+)$/.exec(match) ?? [];
  if (rawLocal === undefined) throw new InvalidValue('write it as *@acme.example or *@*.acme.example');
  const domain = parseDomain(rawDomain);
  const local = parseEmails(`${rawLocal}@${domain}`)[0]?.local;
  const canonical = `${local}@${subdomains}${domain}`;
  const suffix = `${subdomains ? '.' : '@'}${domain}`;
  return pattern(
    'email',
    canonical,
    local === '*' ? { suffix } : { regex: regexOf(canonical, '[^@]*') },
    'end',
    suffix,
  );
}

function pathPattern(match: string, place: Place): Pattern {
  const cut = match.lastIndexOf('/', match.indexOf('*')) + 1;
  const rest = match.slice(cut).replace(/\/+$/, '');
  if (rest.split('/').some((segment) => /^\.{0,2}$/.test(segment))) {
    throw new InvalidValue('after a wildcard, a path cannot have "..", "." or an empty segment');
  }
  const folder = parsePath(match.slice(0, cut) || '.', place).value;
  if (folder.includes('*')) throw new InvalidValue(`the folder ${folder} has a * in its name`);
  return treePattern('path', `${folder === '/' ? '' : folder}/${rest}`);
}

function urlPattern(kind: 'url' | 'link', match: string): Pattern {
  if (match === '*') return pattern(kind, '*', kind === 'url' ? { public: true } : { prefix: '' }, 'start', '');
  const spelling = match.replace(/^([a-z][a-z0-9+.-]*:\/\/)?\*\./i, `$1${ANY_HOST}.`);
  const { value, host, query } = parseUrl(spelling);
  if (host.includes('*')) throw new InvalidValue('a wildcard in a host must be its whole first label');
  if (query) throw new InvalidValue('a pattern cannot have a query: it covers every query');
  if (spelling === match) return treePattern(kind, value);
  const canonical = value.replace(ANY_HOST, '*');
  return pattern(kind, canonical, { regex: regexOf(canonical, '[^/]*') }, 'hostEnd', host.slice(ANY_HOST.length));
}

function treePattern(kind: string, match: string): Pattern {
  const head = literalHead(match);
  const test = head.endsWith('/') && match === `${head}**` ? { below: head } : { regex: regexOf(match, '[^/]*') };
  return pattern(kind, match, test, 'start', head.replace(/\/$/, ''));
}

function literalHead(glob: string): string {
  return glob.split('*', 1)[0] ?? '';
}

/** @param star What a single `*` stands for. */
export function regexOf(glob: string, star: string): string {
  const source = glob.replace(/\/\*\*(?=\/|$)|\*+|[.+?^${}()|[\]\\]/g, (token) => {
    if (token === '/**') return '(?:/.*)?';
    if (token.startsWith('*')) return token === '*' ? star : '.*';
    return `\\${token}`;
  });
  return `^${source}$`;
}
