import libmime from 'libmime';

/** Where a message goes. */
export interface Mail {
  /** Lists of addresses. */
  recipients: string[];
  /** Why the message may do more than its headers say. */
  opaque: string | undefined;
}

const RECIPIENT =
  '(?:resent-|apparently-|mail-)?(?:to|b?cc|dcc|(?:reply|followup|errors|return-receipt|disposition-notification)-to)';
const RECIPIENT_NAME = new RegExp(`^${RECIPIENT}$`);
const RECIPIENT_LINE = new RegExp(`^[ \\t]*${RECIPIENT}[ \\t]*:`, 'im');
const GROUP_NAME = /(^|[,;])(?: *"[^"@\\]{0,200}" *|[^"@<>()[\],;:\\]*):/g;

const HIDDEN: [RegExp, string][] = [
  [/\r(?!\n)/, 'mail programs differ on where the lines of this message end'],
  [/<#(?:part|external)\b|^(?:attach|fcc):/im, 'the message tells the mail program to open a file'],
  [/^~[!-~]/m, 'a line of the message may be a command to the mail program'],
  [/^content-transfer-encoding:\s*(?:base64|quoted-printable)/im, 'the text of the message is encoded'],
];

export function holdsHeader(word: string): boolean {
  return RECIPIENT_LINE.test(word);
}

export function parseMail(message: string): Mail {
  // Programs differ on an empty line with mixed endings, so the headers run on to one that they all accept.
  const [head = ''] = message.trimStart().split(/\n\n|\r\n\r\n/, 1);
  const recipients = Object.entries(libmime.decodeHeaders(head.replace(/[\r\n]+/g, '\n')))
    .filter(([name]) => RECIPIENT_NAME.test(name))
    .flatMap(([, lists]) => lists)
    .map((list) => list.replaceAll('\t', ' ').replace(GROUP_NAME, '$1'));
  return { recipients, opaque: HIDDEN.find(([pattern]) => pattern.test(message))?.[1] };
}
