import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import type { Destination } from '../schema/target.js';
import { channelName } from '../targets/kinds/channel.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import type { Link } from '../targets/kinds/link.js';
import { findPaths, looksLikePath } from '../targets/kinds/path-mentions.js';
import { findInternationalPhones } from '../targets/kinds/phone.js';
import { readable } from '../targets/kinds/text.js';
import { parseUrl } from '../targets/kinds/url.js';
import { hostName, nameOf, phoneName } from '../targets/names.js';
import { stringsIn } from '../util/json.js';
import { emailsInLinks, findMentions } from './mentions.js';
import { type AddWord, addWordNames, wordName } from './words.js';

const LONGEST_CHANNEL = 80;

/** In D2 a URL is the same over http and https. */
export function withoutScheme(name: string): string {
  return name.replace(/^url:http:/, 'url:https:');
}

/** The name that shows D2 to hold a link to this host, which makes the bare host a link too. */
export function linkedName(host: string): string {
  return `linked:${host.replace(/^www\./, '')}`;
}

/** The name of a path, or of its last segments, as text has it. A bare file name counts only in the session that saw it. */
export function mentionName(path: string): string {
  return path.includes('/') ? nameOf({ kind: 'path', value: path }) : `file:${path.normalize('NFC')}`;
}

/** The name that shows a session to have seen some file with this one's extension. */
export function endingName(file: string): string {
  return `ending:${file.slice(file.lastIndexOf('.'))}`;
}

/** The strings of a JSON value as one text, each in quotes as it would be in JSON. */
export function textOf(value: unknown, except: ReadonlySet<string> = new Set()): string {
  const strings = [...new Set(stringsIn(value))].filter((string) => !except.has(string));
  return `"${strings.join('"\n"')}"`;
}

/** Reads untrusted text for everything that could later be a target. It errs towards seeing too much. */
export class Scan {
  readonly names = new Set<string>();
  /** The plain destinations among them, by name: those that an auditor may want to trace. */
  readonly sightings = new Map<string, string>();
  readonly #links = new Set<string>();
  readonly #paths = new Set<string>();

  /** @param addWord Takes the words, which are otherwise put among `names`. */
  constructor(private readonly addWord: AddWord = (...parts) => this.names.add(wordName(...parts))) {}

  read(raw: string): this {
    const text = readable(raw);
    const mentions = findMentions(text);
    for (const link of mentions.links) this.#addLink(link);
    for (const value of mentions.emails) this.#sight({ kind: 'email', value });
    for (const value of emailsInLinks(mentions)) this.names.add(nameOf({ kind: 'email', value }));
    for (const value of mentions.channels) this.#sight({ kind: 'channel', value });
    for (const phone of findInternationalPhones(text)) this.names.add(phoneName(phone));
    for (const path of findPaths(mentions.prose)) this.#addPath(path);
    for (const quoted of new Set(mentions.quoted)) {
      if (quoted.length <= LONGEST_CHANNEL) this.names.add(`channel:${channelName(quoted)}`);
      if (quoted.includes(' ') && looksLikePath(quoted)) this.#addPath(quoted);
    }
    addWordNames(text, this.addWord);
    return this;
  }

  /** A password can look like an address or a path. */
  hideSightingsIn(secrets: string[]): void {
    if (secrets.length === 0) return;
    for (const name of new Scan().read(textOf(secrets)).sightings.keys()) this.sightings.delete(name);
  }

  #sight(destination: Destination): void {
    const name = withoutScheme(nameOf(destination));
    this.names.add(name);
    this.sightings.set(name, destination.value);
  }

  #addLink({ text, bare }: Link): void {
    if (this.#links.has(text)) return;
    this.#links.add(text);
    // Whoever follows `https://good@other` reaches `other`.
    const url = ifValid(() => parseUrl(text.replace(/^([^/]*\/\/)[^/?#]*@/, '$1')));
    if (url?.scheme === 'file') this.#addPath(unescapeUrl(url.path));
    else if (url?.host && bare) this.names.add(hostName(url.host)).add(withoutScheme(nameOf(url)));
    else if (url?.host) {
      this.names.add(hostName(url.host)).add(linkedName(url.host));
      this.#sight(url);
    } else this.names.add(nameOf(url ?? { kind: 'link', value: text }));
  }

  #addPath(mention: string): void {
    if (this.#paths.has(mention)) return;
    this.#paths.add(mention);
    const value = posix.normalize(mention).replace(/^(?:\.\.\/|~\/|\$\w+\/)+|(?<=.)\/$/g, '');
    if (/^\/.*\//.test(value)) this.#sight({ kind: 'path', value });
    else this.names.add(mentionName(value));
    if (/\.\w{1,16}$/.test(value)) this.names.add(endingName(value));
  }
}
