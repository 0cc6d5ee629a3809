import { matchesOf } from '../../util/matches.js';
import { canonicalPhone } from './phone.js';

const PLATFORM = /^(?:discord|imessage|line|matrix|msteams|signal|slack|sms|telegram|tg|whatsapp):/i;
/** What follows these is unique on its platform without them. */
const SORT = /^(?:channel|chat|chat_id|conversation|group|room|user):(?=-?\d{5}|[A-Z][A-Z\d]{8}|\+\d|[!@#])/;
const MENTION = /^<[#@]!?(\w+)(?:\|[^<>]*)?>$/;
const TOPIC = /(?<=^-?\d{5,20})(?::topic)?:\d{1,10}$/;
const WHATSAPP_USER = /^(\d{7,15})@(?:s\.whatsapp\.net|c\.us)$/;
const BASE64_GROUP = 'group:(?=[\\w+/-]*[A-Za-z])[\\w+/-]{16,64}={0,2}';
const IS_BASE64_GROUP = new RegExp(`^${BASE64_GROUP}$`);
const BASE64_GROUPS = new RegExp(`\\b${BASE64_GROUP}`, 'g');

/** One spelling for all that reach the same chat: without a platform's prefixes, and with a phone number in E.164. */
export function canonicalChat(id: string): string {
  const bare = id.trim().replace(PLATFORM, '').replace(SORT, '').replace(MENTION, '$1').replace(TOPIC, '');
  const number = bare.replace(WHATSAPP_USER, '+$1');
  return (number.startsWith('+') && canonicalPhone(number)) || bare;
}

/** Signal's groups have ids in base64, so another letter case is another group. */
export function heedsCase(chat: string): boolean {
  return IS_BASE64_GROUP.test(chat);
}

export function* findBase64Groups(text: string): Generator<string> {
  for (const [group] of matchesOf(BASE64_GROUPS, text)) yield group;
}
