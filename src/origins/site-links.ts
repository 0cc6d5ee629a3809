import { ifValid } from '../targets/kinds/invalid-value.js';
import { readable } from '../targets/kinds/text.js';
import { parseUrl } from '../targets/kinds/url.js';
import { nameOf } from '../targets/names.js';
import { stringsIn } from '../util/json.js';
import { type Scan, withoutScheme } from './scan.js';

const MOST_RELATIVE_LINKS = 5000;
const RELATIVE_LINK = /\b(?:href|src|action)\s{0,9}=\s{0,9}\\?["']([^"'\s<>\\]{1,2000})|\]\(([^\s()]{1,2000})/gi;

const siteOf = (url: string): string | undefined => /^(?:url:)?https?:\/\/(?:www\.)?([^/?]+)/.exec(url)?.[1];

/** The names of the URLs in a result that lie on the host of a page that its call fetched. */
export function linksOnOwnSite(scan: Scan, result: unknown, pages: string[]): string[] {
  // With several sites in one call, nothing tells whose page holds a link.
  const [page] = pages;
  const site = page && siteOf(page);
  if (!site || pages.some((other) => siteOf(other) !== site)) return [];

  const relative = new Set<string>();
  for (const text of stringsIn(result)) {
    for (const [, inHtml, inMarkdown] of text.matchAll(RELATIVE_LINK)) {
      if (relative.size < MOST_RELATIVE_LINKS) relative.add(readable(inHtml ?? inMarkdown ?? ''));
    }
  }
  const resolved = [...relative].flatMap(
    (link) => (URL.canParse(link, page) && ifValid(() => parseUrl(new URL(link, page).href))) || [],
  );
  const names = [...scan.names, ...resolved.map((url) => withoutScheme(nameOf(url)))];
  return names.filter((name) => name.startsWith('url:') && siteOf(name) === site);
}
