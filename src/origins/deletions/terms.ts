import { findWords } from '../../targets/kinds/id.js';
import { entryOf } from '../../util/maps.js';
import { DAY, MINUTE } from '../../util/time.js';
import { keyOf } from '../keys.js';
import { foldWords } from '../words/patterns.js';
import type { Vocabulary } from '../words/vocabulary.js';

// A term is a word in the one form in which an order and an item are compared.

const CLOCK =
  /(?:\b(?:at|um|las) (?=\d)|\b(?=\d\d?(?::\d\d| ?(?:[ap]m|uhr|o'clock)\b)))(\d\d?)(?::(\d\d))?(?: ?(?:[ap]m|uhr|o'clock))?\b/g;
const AGE = /older[ _]than[ :](\d+|a|one) ?([dmy])[a-z]*/g;
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:T(\d\d):(\d\d)[\d:.]*(?:([+-]\d\d):(\d\d))?)?/;
const DAY_IN_WORDS = new Intl.DateTimeFormat('en', { weekday: 'long', month: 'long', day: 'numeric', timeZone: 'UTC' });

const synonyms = new WeakMap<Vocabulary, Map<string, string>>();

export function singularOf(word: string): string {
  return word.length < 4 ? word : word.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, '');
}

function synonymsIn(vocabulary: Vocabulary): Map<string, string> {
  const groups = vocabulary.words.alike.map((group) => foldWords(group).split(' ').map(singularOf));
  return new Map(groups.flatMap((group) => group.map((word) => [word, group[0] ?? word])));
}

/** "3pm", "at 3" and "15:00" become one word. So do "older than 30 days" and `older_than:30d`. */
export function withPlainTimes(folded: string): string {
  return folded
    .replace(AGE, (_, count, unit) => ` older${Number(count) || 1}${unit} `)
    .replace(CLOCK, (_, hour, minute = '00') => ` clock${Number(hour) % 12}x${minute} `);
}

export function termsIn(text: string, vocabulary: Vocabulary): string[] {
  const alike = entryOf(synonyms, vocabulary, () => synonymsIn(vocabulary));
  return [
    ...findWords(
      withPlainTimes(foldWords(text))
        .replace(/'s\b|[-_.@+]|(?<=\d)(?:st|nd|rd|th)\b/g, ' ')
        .replace(/(?<=\d):(?=\d)/g, 'x'),
    ),
  ]
    .map(([word]) => singularOf(word))
    .map((word) => alike.get(word) ?? word);
}

export function digestsOf(agent: string, terms: string[]): string[] {
  return [...new Set(terms)].map((term) => keyOf(agent, `term:${term}`).long.slice(0, 8));
}

/** From ISO 8601, a mail's Date, or seconds or milliseconds since 1970. */
export function instantOf(time: string): number | undefined {
  const instant = /^[\d.]+$/.test(time) ? Number(time) * (Number(time) < 1e11 ? 1000 : 1) : Date.parse(time);
  return Math.abs(instant) < 1e14 ? instant : undefined;
}

/** What people call a time, in its own zone: "Friday, January 4 tomorrow 15:00 afternoon". */
export function timeInWords(time: string, now: number): string {
  const instant = instantOf(time);
  if (instant === undefined) return '';
  const [, date = '', hour, minute, zoneHours = '0', zoneMinutes = '0'] =
    ISO_TIME.exec(time) ?? ISO_TIME.exec(new Date(instant).toISOString()) ?? [];
  const day = Date.parse(date);
  if (Number.isNaN(day)) return '';
  const offset = (Number(zoneHours) * 60 + Math.sign(Number(zoneHours)) * Number(zoneMinutes)) * MINUTE;
  const near = ['yesterday', 'today', 'tomorrow'][day / DAY - Math.floor((now + offset) / DAY) + 1] ?? '';
  const part = Number(hour) < 12 ? 'morning' : Number(hour) < 17 ? 'afternoon' : 'evening';
  return `${DAY_IN_WORDS.format(day)} ${near} ${hour ? `${hour}:${minute} ${part}` : ''}`;
}
