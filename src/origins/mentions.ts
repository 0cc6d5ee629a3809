import { findChannels } from '../targets/kinds/channel.js';
import { findEmails } from '../targets/kinds/email.js';
import { findLinks, type Link } from '../targets/kinds/link.js';
import { findQuoted } from '../targets/kinds/text.js';
/** What a text names, as it is written. The readers of trusted text, untrusted text and notes all start from this. */
export interface Mentions {
  links: Link[];
  /** The text without its links, whose parts are no paths, channels or addresses of their own. */
  prose: string;
  emails: string[];
  channels: string[];
  quoted: string[];
}

/** @param text As `readable` gives it. */
export function findMentions(text: string): Mentions {
  const links = [...findLinks(text)];
  const prose = withoutLinks(
    text,
    links.filter((link) => !link.bare && !link.text.startsWith('mailto:')),
  );
  return {
    links,
    prose,
    emails: [...findEmails(prose)],
    channels: [...findChannels(prose)],
    quoted: [...findQuoted(prose)],
  };
}

/** The addresses within links. One of them may be a password and its host. */
export function emailsInLinks({ links }: Mentions): string[] {
  return [...findEmails(links.map((link) => (link.bare ? '' : link.text)).join(' '))];
}

/** `text` with each link replaced by a line break. */
function withoutLinks(text: string, links: Link[]): string {
  let position = 0;
  const kept = links.map(({ start, end }) => {
    const before = text.slice(position, Math.max(position, start));
    position = end;
    return before;
  });
  return [...kept, text.slice(position)].join('\n');
}
