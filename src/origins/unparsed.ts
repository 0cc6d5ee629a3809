import type { Target } from '../schema/target.js';
import { findLinks } from '../targets/kinds/link.js';
import { isLongerThan, type JsonObject, stringsIn } from '../util/json.js';
import { emailsInLinks, findMentions } from './mentions.js';

/** The log keeps a target's value whole at least up to this length. */
const KEPT_WHOLE = 200;
/** Of more links than this, only the sites are kept. */
const MOST_LINKS = 100;

const IP_ADDRESS = /(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)/g;

export function isUnparsed({ kind, opaque, invalid }: Pick<Target, 'kind' | 'opaque' | 'invalid'>): boolean {
  return Boolean(opaque || invalid) || kind === 'undeclared';
}

/** The links, hosts and addresses in a text that could not be parsed. The call may have gone to any of them. */
export function destinationsInText(text: string): string[] {
  // A password, or the mark that stands for one, would end a link before its host. An escape would join it.
  const mentions = findMentions(text.replace(/(?<=\/\/)[^\s/]{1,500}@/g, '').replace(/\\[nrt]/g, ' '));
  const links = [...new Set(mentions.links.map((link) => link.text))];
  // A link such as `https://$(whoami).evil.example` does not parse, so its words are read apart too.
  const hosts = Array.from(findLinks(links.join(' ').replace(/[^\p{L}\p{N}_.-]+/gu, ' ')), (link) => link.text);
  const rest = links.length > MOST_LINKS ? /(?<=[^:/])[/?#].*/s : /[?#].*/s;
  const places = links.map((link) =>
    link
      .replace(rest, '')
      .slice(0, 2 * KEPT_WHOLE)
      .toWellFormed(),
  );
  return [...places, ...hosts, ...(text.match(IP_ADDRESS) ?? []), ...mentions.emails, ...emailsInLinks(mentions)];
}

/** A part of `value`, or all of it where the path to that part leads through decoded text. */
function within(value: unknown, key: string): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as JsonObject)[key] : value;
}

/** The same for the whole of each argument that has such a target, since the target holds only a part of it. */
export function mentionsBehind(targets: Target[], args: JsonObject): string[] | undefined {
  const texts = new Set<unknown>();
  for (const target of targets) {
    if (!isUnparsed(target) || target.tentative || target.expanded) continue;
    const argument = target.param.split('.').reduce<unknown>(within, args);
    if (target.kind === 'command' || isLongerThan(argument, KEPT_WHOLE)) texts.add(argument);
  }
  const found = texts.size > 0 ? destinationsInText([...stringsIn([...texts])].join('\n')) : [];
  return found.length > 0 ? [...new Set(found)] : undefined;
}
