import { domainToASCII } from 'node:url';
import emailAddresses from 'email-addresses';
import type { Destination } from '../../schema/target.js';
import { limits } from '../../util/limits.js';
import { matchesOf } from '../../util/matches.js';
import { InvalidValue, ifValid, refuseControls, refuseLongerThan } from './invalid-value.js';
import { decodedHeader } from './mail.js';
import { ALPHANUMERIC, ANY_LETTER, foldCase } from './text.js';

const MAILBOX_CHARS = 512;
const PLAIN_ADDRESS = /^([\w.+-]+)@([\w.-]+)$/;
const LIST_ITEM = /(?:"(?:[^"\\]|\\.)*"|\([^()]*\)|[^,;"]){1,1024}|"/g;

/**
 * Each address of a comma- or semicolon-separated list.
 *
 * @example parseEmails('"Lee, Ann" <Ann@ACME.example>; bo@acme.example') // ann@… and bo@…
 */
export function parseEmails(list: string): Destination[] {
  refuseControls(list);
  // The RFC 5322 parser knows no semicolon lists, and is slow on long ones.
  const items = (list.match(LIST_ITEM) ?? []).map((item) => item.trim()).filter(Boolean);
  if (items.length > limits.targetsPerCall)
    throw new InvalidValue(`it lists more than ${limits.targetsPerCall} addresses`);
  return items.map(parseMailbox);
}

function parseMailbox(mailbox: string): Destination {
  refuseLongerThan(MAILBOX_CHARS, mailbox);
  const [, local, domain] = PLAIN_ADDRESS.exec(mailbox) ?? [];
  if (local && domain) return address(local, domain);
  if (/\([^)]*\(/.test(mailbox)) throw new InvalidValue('it nests comments');
  if (hidesAddress(mailbox)) throw new InvalidValue('mail programs could read this address differently');
  const parsed = mailbox.includes('@') ? emailAddresses.parseOneAddress({ input: mailbox, rfc6532: true }) : null;
  if (parsed?.type !== 'mailbox') throw new InvalidValue('it is not an email address');
  if (/[\s@"(),:;<>[\]\\]/.test(parsed.local) || !mailbox.includes(parsed.address)) {
    throw new InvalidValue('mail programs could read this address differently');
  }
  return address(parsed.local, parsed.domain);
}

/** A mailer that knows no quotes, comments or escapes, or that decodes a name first, finds another address in these. */
function hidesAddress(mailbox: string): boolean {
  const decoded = decodedHeader(mailbox);
  const addresses = new Set(decoded.toLowerCase().match(/[^\s"'(),;<>]*@[^\s"'(),;<>]*/g));
  addresses.delete('@');
  return addresses.size > 1 || /<.*<|>.*>/.test(decoded) || /\([^)]*\\/.test(mailbox) || /[\r\n]/.test(decoded);
}

function address(rawLocal: string, rawDomain: string): Destination {
  if (/[%!]|=\?|\p{Cf}/u.test(rawLocal)) throw new InvalidValue('mail servers could route this address elsewhere');
  const local = foldCase(rawLocal);
  const domain = parseDomain(rawDomain);
  return { kind: 'email', value: `${local}@${domain}`, local, domain };
}

export function parseDomain(name: string): string {
  const domain = /[%/\\?#]/.test(name) ? '' : domainToASCII(name);
  if (!/^[\w-]+(?:\.[\w-]+)*$/.test(domain)) throw new InvalidValue(`"${name}" is not a domain`);
  return domain;
}

function addressIn(letters: string): string {
  const localChar = `[${letters}._%+'&!$~^-]`;
  return `@(?<=(?<!${localChar})(${localChar}{1,80})@)((?:[${letters}_-]{1,63}\\.){1,12}[${letters}-]{2,63})(?![${letters}@])`;
}

// Both start at the @ and look back, which keeps the search linear.
const ADDRESS_IN_TEXT = new RegExp(`${addressIn(ALPHANUMERIC)}|${addressIn(ANY_LETTER)}`, 'gu');

export function* findEmails(text: string): Generator<string> {
  for (const match of matchesOf(ADDRESS_IN_TEXT, text)) {
    const emphasized = text[match.index + match[0].length] === '_';
    const local = (match[1] ?? match[3] ?? '')
      .replace(/^.*(?:\.\.|!)/, '')
      .replace(emphasized ? /^['~._]+/ : /^['~.]+/, '');
    for (const domain of readingsOf(match[2] ?? match[4] ?? '')) {
      const found = local && ifValid(() => address(local, domain));
      if (found) yield found.value;
    }
  }
}

/** Two hyphens may be a dash after the address, or part of any label of its domain but the last. */
function readingsOf(domain: string): Set<string> {
  const upToEachDash = Array.from(domain.matchAll(/(?<!\.xn|-)--/g), ({ index }) => domain.slice(0, index));
  const readings = [...upToEachDash, domain.replace(/-$/, '')];
  return new Set(readings.filter((reading) => /\.(?:xn--)?(?:(?!--)[^.])+$/.test(reading)));
}
