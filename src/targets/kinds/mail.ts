import libqp from 'libqp';
import { loadedOnUse } from '../../util/loaded-on-use.js';
import { InvalidValue } from './invalid-value.js';

const libmime = loadedOnUse<typeof import('libmime').default>('libmime');

const RECIPIENT =
  '(?:x-)?(?:resent-|apparently-|mail-)?(?:to|b?cc|dcc|receiver|(?:reply|followup|errors|rcpt|(?:return|read)-receipt|disposition-notification|confirm-reading)-to)';
const RECIPIENT_NAME = new RegExp(`^${RECIPIENT}$`);
const RECIPIENT_LINE = new RegExp(`^[ \\t]*${RECIPIENT}[ \\t]*:`, 'im');
const SENDER_NAME = /^(?:from|sender|return-path)$/;
/** An `@` in these is text, or part of a message's id. */
const INERT_NAME =
  /^(?:subject|comments|(?:resent-)?message-id|in-reply-to|references|received|(?:content|thread)-.*)$/;
const TELLING_HEADER = new RegExp(
  `^(?:mime-version:|content-(?:type|transfer-encoding):|${RECIPIENT}[ \\t]*:(?:.|\\r?\\n[ \\t]){0,1000}?@)`,
  'im',
);
const GROUP_NAME = /(^|[,;])(?: *"[^"@\\]{0,200}" *|[^"@<>()[\],;:\\]*):/g;
const MOST_NESTING = 8;

/** With its encoded words, such as `=?utf-8?q?Zo=C3=AB?=`, decoded. */
export function decodedHeader(value: string): string {
  return value.includes('=?') ? libmime().decodeWords(value) : value;
}

export function holdsRecipientHeader(text: string): boolean {
  return RECIPIENT_LINE.test(text);
}

/** Whether a text begins with headers that address it, or that are MIME's. */
export function isMail(text: string): boolean {
  return /^\s{0,9}[\w-]{1,70}[ \t]*:(?!\/\/)/.test(text) && text.includes('@') && TELLING_HEADER.test(headOf(text));
}

/** Programs differ on an empty line with mixed endings, so the headers run on to one that they all accept. */
function headOf(message: string): string {
  return message.trimStart().split(/\n\n|\r\n\r\n/, 1)[0] ?? '';
}

export interface AddressHeader {
  name: string;
  list: string;
  /** `other` is any header that some program may take an address from. */
  role: 'recipient' | 'sender' | 'other';
}

/** Each header of a message that may say where it, an answer or a receipt goes. */
export function addressHeadersOf(message: string): AddressHeader[] {
  return Object.entries(libmime().decodeHeaders(headOf(message).replace(/[\r\n]+/g, '\n')))
    .filter(([name]) => !INERT_NAME.test(name))
    .flatMap(([name, lists]) => {
      const role = RECIPIENT_NAME.test(name) ? 'recipient' : SENDER_NAME.test(name) ? 'sender' : 'other';
      return lists.map((list) => ({
        name: name.slice(0, 70),
        role,
        list: role === 'other' ? list : list.replaceAll('\t', ' ').replace(GROUP_NAME, '$1'),
      }));
    });
}

/** What a reader of a MIME message sees: its subject and its text parts, decoded. Throws `InvalidValue`. */
export function textsOfMail(message: string, depth = 0): string[] {
  if (depth > MOST_NESTING) throw new InvalidValue(`its parts nest more than ${MOST_NESTING} levels deep`);
  const end = message.search(/(?:^|\n)\r?\n/);
  const [head, body] = end < 0 ? [message, ''] : [message.slice(0, end), message.slice(end).replace(/^\n?\r?\n/, '')];
  const headers = libmime().decodeHeaders(head);
  const only = (name: string): string => {
    const [value = '', other] = headers[name] ?? [];
    if (other !== undefined && other !== value) throw new InvalidValue(`it has two ${name} headers`);
    return value;
  };
  const { value, params } = libmime().parseHeaderValue(only('content-type'));
  const type = value.toLowerCase() || 'text/plain';
  // Some programs start the body at the first line that is no header.
  const stray = head.split('\n').filter((line) => !/^(?:[\w-]+:(?!\/\/)|[ \t])/.test(line));
  // Mail programs make buttons of the links in List-Unsubscribe and its kin.
  const shown = Object.entries(headers).flatMap(([name, values]) => (/^(?:subject$|list-)/.test(name) ? values : []));
  const texts = [...shown.map(decodedHeader), ...stray];

  if (/^(?:application|image|audio|video|font)\//.test(type) && !/xml|html/.test(type.replace(/openxml\S*/, '')))
    return texts;
  // Its links are data, as those in a spreadsheet are.
  if (type === 'text/csv' && /^attachment/i.test(only('content-disposition'))) return texts;
  if (type.startsWith('multipart/') && params.boundary) {
    const parts = `\n${body}`.split(`\n--${params.boundary}`).map((part) => part.replace(/^(?:--)?[ \t]*\r?\n/, ''));
    return [...texts, ...parts.flatMap((part) => textsOfMail(part, depth + 1))];
  }
  const text = decodeBody(body, only('content-transfer-encoding').toLowerCase(), params.charset);
  return [...texts, ...(type.startsWith('message/') ? textsOfMail(text, depth + 1) : [text])];
}

function decodeBody(body: string, encoding: string, charset = 'utf-8'): string {
  const isPlain = /^(?:[78]bit|binary)?$/.test(encoding);
  if (isPlain && !/^utf-?(?:7|16|32)/i.test(charset)) return body;
  if (encoding !== 'base64' && encoding !== 'quoted-printable')
    throw new InvalidValue(`a part of it is in the encoding "${isPlain ? charset : encoding}"`);
  // Node stops at the first padding, and mail programs read on.
  const bytes =
    encoding === 'base64'
      ? Buffer.concat(body.split(/=+/).map((run) => Buffer.from(run, 'base64')))
      : libqp.decode(body);
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    throw new InvalidValue(`a part of it is in the unknown character set "${charset}"`);
  }
}
