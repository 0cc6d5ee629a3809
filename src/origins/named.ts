import type { Destination } from '../schema/target.js';
import { channelName } from '../targets/kinds/channel.js';
import { hasCommonExtension } from '../targets/kinds/file-extensions.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import type { Link } from '../targets/kinds/link.js';
import { isFileUrl, type Place, parsePath } from '../targets/kinds/path.js';
import { findPaths, findPathsWithSpaces, looksLikePath } from '../targets/kinds/path-mentions.js';
import { findPhones } from '../targets/kinds/phone.js';
import { hasScheme, parseUrl } from '../targets/kinds/url.js';
import { findMentions } from './mentions.js';

/** In `"/w/My Documents/a.txt"` or `"Q3 report.pdf"`, the words between the spaces are no paths of their own. */
const ONE_QUOTED_PATH = /(?<!\w)["“](?:[~.]{0,2}\/[^"”\n]{1,290}|[\w ()-]{1,200}\.\w{1,8})["”](?!\w)/g;

/** `jo=ann@x` is an address of its own, and not Ann's. `to=ann@x` is hers. */
const ODD_ADDRESS =
  /(?<![^\s(<"'])(?!(?:-{0,2}(?:to|cc|bcc|from|e?mail|address|recipients?|user|owner))=)[\w.+-]{1,64}=[\w.+=-]{1,64}@\S+/gi;

/** Where a space is missing, as in "see acme.com.Then call". */
const SENTENCE_AFTER_SITE = /(?<=\w\.(?:com|org|net|edu|gov|example)\.)(?=[A-Z][a-z]{2,20},? \w)/g;

/** The endings that are neither words nor file extensions. */
const SITE_ENDING =
  /\.(?:com|org|net|edu|gov|mil|io|dev|example|co\.\w\w|ac\.\w\w|eu|uk|de|fr|es|nl|be|ch|se|dk|fi|cz|ru|ua|tr|il|jp|cn|kr|tw|hk|sg|au|nz|ca|mx|br|za)$/i;

/** What trusted text names. Paths are as written, since they may have to wait for a cwd. */
export interface Named {
  destinations: Destination[];
  /** Names such as `model.pt`, which may be sites and may as well be files or code. */
  frontPages: Destination[];
  paths: string[];
}

/**
 * The addresses, URLs, channels, phone numbers and paths in readable text that the user wrote. Each is a whole value:
 * a part of a URL is no path, and the domain of an address is no site.
 *
 * @param guessSpaces Also take each path with the words before it.
 */
export function namedIn(text: string, guessSpaces: boolean): Named {
  const { links, prose, emails, quoted, ...mentions } = findMentions(
    text.replace(ODD_ADDRESS, '\n').replace(SENTENCE_AFTER_SITE, ' '),
  );
  const channels = [...mentions.channels, ...quoted.map(channelName)].filter(Boolean);
  const unquoted = prose.replace(ONE_QUOTED_PATH, '\n');
  const paths = [
    ...(guessSpaces ? findPathsWithSpaces(unquoted) : findPaths(unquoted)),
    ...quoted.filter(looksLikePath),
  ];
  return {
    destinations: [
      ...emails.map((value): Destination => ({ kind: 'email', value })),
      ...links.filter((link) => !mayBeNoSite(link)).flatMap(urlsOf),
      ...channels.map((value): Destination => ({ kind: 'channel', value })),
      ...Array.from(findPhones(prose), (value): Destination => ({ kind: 'id:phone', value })),
    ],
    frontPages: links
      .filter(mayBeNoSite)
      .flatMap(urlsOf)
      .filter(({ host }) => host),
    paths: [
      ...new Set([...paths.filter((path) => !isAddress(path)), ...links.map((link) => link.text).filter(isFileUrl)]),
    ],
  };
}

export function resolvePaths(paths: string[], place: Place): Destination[] {
  return paths.flatMap((path) => ifValid(() => parsePath(path, place)) ?? []);
}

function mayBeNoSite({ text, bare }: Link): boolean {
  return bare && !/[/:?]|^[\d.]+$/.test(text) && !SITE_ENDING.test(text);
}

function urlsOf({ text, bare }: Link): Destination[] {
  if (bare && hasCommonExtension(text)) return [];
  const spellings = hasScheme(text)
    ? [text]
    : ['https:', 'http:'].map((scheme) => `${scheme}//${text.replace(/^\/\//, '')}`);
  return spellings.map((spelling) => ifValid(() => parseUrl(spelling)) ?? { kind: 'link', value: text });
}

function isAddress(path: string): boolean {
  return /^[^/]+@[^/]+$/.test(path) && !hasCommonExtension(path);
}
