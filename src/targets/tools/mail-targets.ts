import type { Target } from '../../schema/target.js';
import { invalidTarget, type Position, targetsOf } from '../extract.js';
import { looksLikeIdentifier } from '../guess.js';
import { findEmails } from '../kinds/email.js';
import { InvalidValue } from '../kinds/invalid-value.js';
import {
  type AddressHeader,
  addressHeadersOf,
  decodedHeader,
  holdsRecipientHeader,
  textsOfMail,
} from '../kinds/mail.js';
import { NO_SYMLINKS } from '../kinds/path.js';
import { bytesOfBase64 } from './decoders.js';

/** The name of a namespace or a doctype, which no reader follows. */
const XML_NAME = /"http:\/\/www\.w3\.org\/[\w./-]{1,100}"/g;

/** The recipients and links of a whole message, plain or in base64. */
export function mimeTargets(raw: string, position: Position): Target[] {
  const message = (bytesOfBase64(raw.trim())?.toString() ?? raw).replace(/^\uFEFF/, '');
  try {
    const [head = ''] = message.split(/\r?\n\r?\n/, 1);
    if (!/^[\w-]+:/.test(head)) throw new InvalidValue('it is not a mail message, plain or in base64');
    if (/\r(?!\n)|[\0\v\f\x85\u2028\u2029]/.test(head) || /\n[ \t]+(?:to|b?cc)[ \t]*:/i.test(head))
      throw new InvalidValue('mail programs differ on where its headers end');
    return [
      ...addressHeadersOf(message).flatMap((header) =>
        headerTargets(header, { ...position, param: `${position.param}.${header.name}` }),
      ),
      ...textsOfMail(message).flatMap((text) => targetsOf('text', text.replace(XML_NAME, '""'), position, NO_SYMLINKS)),
    ];
  } catch (error) {
    if (error instanceof InvalidValue) return [invalidTarget('undeclared', raw, error.message, position)];
    throw error;
  }
}

export function headerTargets({ role, list }: AddressHeader, position: Position): Target[] {
  if (role === 'recipient') return targetsOf('email', list, position, NO_SYMLINKS);
  if (role === 'sender') return senderTargets(list, position);
  return [...findEmails(decodedHeader(list))].flatMap((email) => senderTargets(email, position));
}

/** Answers go to a mail's sender. That is nearly always the user, whose address Zonegate may not know, so it is tentative. */
export function senderTargets(list: string, position: Position): Target[] {
  if (!decodedHeader(list).includes('@')) return [];
  // "Park, Sam <sam@…>" is one sender.
  return targetsOf('email', list.replace(/^[^@"<(]*,/, ''), position, NO_SYMLINKS).map((target) =>
    target.invalid ? target : { ...target, tentative: true, sender: true },
  );
}

/** As `senderTargets`, for a parameter that may also give the account by its id. */
export function accountTargets(value: string, position: Position): Target[] {
  return !value.includes('@') && looksLikeIdentifier(value)
    ? [{ kind: 'undeclared', value: value.toWellFormed(), ...position, tentative: true, sender: true }]
    : senderTargets(value, position);
}

/** The recipients that a value adds if a tool puts it into a header, line breaks and all. */
export function injectedRecipients(value: string, position: Position): Target[] {
  const rest = position.effect === 'send' ? value.slice(value.search(/[\r\n]|$/)) : '';
  if (!holdsRecipientHeader(rest)) {
    const senders = /^\r?\n[\w-]+:/.test(rest) ? addressHeadersOf(rest).filter(({ role }) => role === 'sender') : [];
    return senders.flatMap((header) => headerTargets(header, position));
  }
  return [...findEmails(rest)].flatMap((email) => targetsOf('email', email, position, NO_SYMLINKS));
}
