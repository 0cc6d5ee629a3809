import { decodeHTMLAttribute } from 'entities/decode';
import { matchesOf } from '../../util/matches.js';
import { findLinks, type Link } from './link.js';
import { ALPHANUMERIC, ANY_LETTER, readable } from './text.js';
import { hasScheme } from './url.js';

type OutgoingLink = Pick<Link, 'text' | 'bare'>;

// What a lenient reader would still take for the host, as in `https://good.example'.evil.example`.
const HOST_GOES_ON = new RegExp(
  `^[^\\s/?#"<>\\[]{0,80}?(?:[。．｡][${ALPHANUMERIC}]|[.@][${ANY_LETTER}])[^\\s"<>]{0,200}`,
  'u',
);
// Or for a query or a step up, as in `https://good.example/a)?secret`.
const PATH_GOES_ON = /^(?:(?!:\/\/)[^\s"<>[]){0,80}?(?:\?[\w%]|\/(?:\.|%2e){2})[^\s"<>]{0,200}/i;

const IN_MARKUP = new RegExp(
  [
    '\\b(?:href|src|srcset|action|formaction|background|poster)\\s{0,9}=\\s{0,9}(?:"([^"]*)|\'([^\']*)|([^\\s>]+))',
    '\\](?:\\(|: ?)\\s{0,9}(?:<([^<>\\n]*)|(?=[/\\\\]{2})([^\\s)]+))',
  ].join('|'),
  'gi',
);

/** The links of outgoing text, each read as far as any mail or chat program might read it. */
export function* findOutgoingLinks(raw: string): Generator<OutgoingLink> {
  const text = readable(raw);
  for (const link of findLinks(text)) {
    const after = text.slice(link.end, link.end + 300);
    const endsInHost = !link.bare && !/[^/:]\/|[?#]/.test(link.text);
    const [rest = ''] = (endsInHost && HOST_GOES_ON.exec(after)) || PATH_GOES_ON.exec(after) || [];
    yield { text: link.text + rest, bare: link.bare };
  }
  yield* linksInMarkup(raw);
}

/** Quotes or brackets end these, where prose would end a link at a space, and a browser drops their line breaks. */
function* linksInMarkup(raw: string): Generator<OutgoingLink> {
  for (const match of matchesOf(IN_MARKUP, raw)) {
    const written = match.slice(1).find((group) => group !== undefined) ?? '';
    const text = decodeHTMLAttribute(written)
      .replace(/[\t\n\r]/g, '')
      .replace(/^[\p{Cc} ]+/u, '')
      .trimEnd();
    // `cid:` names a part of the same mail.
    if (/^[/\\]{2}/.test(text) || (hasScheme(text) && !/^cid:/i.test(text))) yield { text, bare: false };
  }
}
