import { Scan } from '../origins/scan.js';
import { findPhones } from '../targets/kinds/phone.js';

/** An address in the form of which an erasure keeps a digest. A `phone` is the digits of one way to write a number. */
export interface Address {
  kind: 'email' | 'phone' | 'chat';
  value: string;
}

/** A number, a handle, an id with a digit, or one with a prefix or a server. A shorter id would match what is nobody's. */
const CHAT_IDS = [/-?\d{7,}/g, /@\w{4,}/g, /\w{7,}/g, /\w[\w-]{5,}\w/g, /[@!][\w.=-]+:[\w.-]*\w|group:[\w+/-]{16,}=*/g];

export function isChatId(text: string): boolean {
  const isWord = !/^(?:[@!]|group:|-?\d+$)/.test(text) && !(/\d/.test(text) && /[a-z]/i.test(text));
  return !isWord && CHAT_IDS.some((shape) => text.match(shape)?.[0] === text);
}

/** All that could be an erased address in a text, or in the JSON of a row. */
export function addressesIn(json: string): Address[] {
  const text = json.replace(/\\+[nrt"]/g, ' ').replace(/(?:%[2-7][\da-f])+/gi, decodeURIComponent);
  const emails = [...new Scan().read(text).sightings.values()].filter((value) => /^[^/]+@/.test(value));
  const numbers = [...findPhones(text), ...(text.match(/\d{7,}/g) ?? [])];
  const chats = CHAT_IDS.flatMap((shape) => text.match(shape) ?? []).filter(isChatId);
  return [
    ...emails.map((value): Address => ({ kind: 'email', value })),
    ...numbers.map((number): Address => ({ kind: 'phone', value: number.replace('+', '') })),
    ...chats.map((id): Address => ({ kind: 'chat', value: id.toLowerCase() })),
  ];
}
