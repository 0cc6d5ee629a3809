import { findWords } from '../../targets/kinds/id.js';
import { UNSPACED } from '../../targets/kinds/text.js';
import { hasVerb } from './forbidding.js';
import { HONORIFICS, shortHanNamesIn } from './han-names.js';
import { foldWords } from './patterns.js';
import type { Vocabulary } from './vocabulary.js';

// A user's words name a row where one of their keys is one of the row's. A key is a run of words behind a sign:
//   =  as it was written, in any letter case
//   !  written as a name: with capitals, or behind # or @, or in quotes
//   ~  one word of a longer name, or one that describes a thing ("the Jordan report"). It can only mean a row that has no other
//   #  where a channel stands: "#team", "in general", "the team channel"
//   *  the noun in "the plan"

const LONGEST_RUN = 4;
const LONGEST_UNSPACED_RUN = 6;
/** Names stand in what a person types. What lies beyond this in a message was pasted, but for its end. */
export const NAMING_CHARS = 20_000;

const IS_UNSPACED = new RegExp(`^[${UNSPACED}]+$`, 'u');
const BETWEEN_PARTS = /[^\p{L}\p{N}\p{M}ー]+/u;
const SPACE_BY_UNSPACED = new RegExp(` (?=[${UNSPACED}])|(?<=[${UNSPACED}]) `, 'gu');
const TWO_HAN = /^\p{sc=Han}{2}$/u;
const TITLE = /^(?:mr|mrs|ms|dr|prof|herrn?|frau|phd|md|jr|mba|esq|sr|sra|mme)$/;

const DETERMINER = /^(?:the|my|our|that|this|el|la|mi|le|mon|ma|den|die|das|mein\w*)$/;
const AFTER_NOUN =
  /^(?:with|to|for|from|in|into|on|as|and|that|which|now|please|too|doc|document|file|con|a|avec|mit|an)$/;
const ARTICLE = /^(?:the|my|our)$/;
/** Only beside these are "a" and "an" articles. In Spanish, French and German they stand before a recipient. */
const ENGLISH = /^(?:the|to|for|of|and|with|my|please|send|email|write)$/;
const MONTH = /^(?:january|february|march|april|may|june|july|august|september|october|november|december)$/;
const MOVING = /^(?:(?:mov|postpon|reschedul|chang)(?:e|ed|ing)|(?:push|shift|delay)(?:ed|ing)?)$/;
const BEFORE_MONTH = /^(?:in|since|until|till|last|next|early|late|mid|during|of|\d{1,2}(?:st|nd|rd|th)?)$/;
const CHANNEL = /^(?:channels?|chats?|rooms?|groups?|canal(?:es)?|kanal|salon)$/;
const BEFORE_CHANNEL = /^(?:in|into|on|from|en|dans|sur|im|summari[sz]e|read|check|join)$/;

interface Word {
  text: string;
  isProper: boolean;
  isCommon: boolean;
  /** It is written as "Lee" is, and not as "Q3" or "PDF". */
  mayExtendName: boolean;
  followsSpace: boolean;
}

/** The runs of words that no punctuation parts. */
function runsIn(text: string, vocabulary: Vocabulary): Word[][] {
  const runs: Word[][] = [];
  let end = -Infinity;
  for (const { 0: spelling, index } of findWords(text)) {
    const before = text.slice(Math.max(0, index - 12), index);
    const word = foldWords(spelling);
    const isCommon = vocabulary.isCommon(word) || TITLE.test(word);
    const opensSentence = index === 0 || /[.!?:\n]\s*$/.test(before);
    const hasCapital =
      /^\p{Lu}/u.test(spelling) &&
      spelling !== 'I' &&
      !TITLE.test(word) &&
      !(opensSentence && (isCommon || hasVerb(word, vocabulary)));
    const isCaseless =
      spelling.toLowerCase() === spelling.toUpperCase() && /\p{L}/u.test(spelling) && !IS_UNSPACED.test(spelling);
    if (index - end > 3 || /[^ \t&-]/.test(text.slice(end, index))) runs.push([]);
    runs.at(-1)?.push({
      text: word,
      isCommon,
      mayExtendName: !isCommon && (isCaseless || (hasCapital && /^\p{L}\p{Ll}+$/u.test(spelling))),
      followsSpace: text.slice(end, index) === ' ',
      isProper: hasCapital || isCaseless || /(?<!\w)[#@"'“‘「]$/.test(before),
    });
    end = index + spelling.length;
  }
  return runs;
}

function joined(words: string[]): string {
  return words
    .join(' ')
    .replace(/[-_.]+/g, ' ')
    .replace(SPACE_BY_UNSPACED, '');
}

function standsAsChannel(run: Word[], at: number): boolean {
  const [before = '', after = ''] = [run[at - 1]?.text, run[at + 1]?.text];
  if (run[at]?.isProper || [before, after].some((word) => CHANNEL.test(word) || IS_UNSPACED.test(word))) return true;
  // "To" also stands before verbs.
  if (BEFORE_CHANNEL.test(before) || (before === 'to' && (!after || AFTER_NOUN.test(after)))) return true;
  return /^(?:and|or)$/.test(before)
    ? at > 1 && standsAsChannel(run, at - 2)
    : /^(?:and|or)$/.test(after) && CHANNEL.test(run[at + 3]?.text ?? '');
}

/** As in "the May report", "since May", "May 5" and "moved to May". */
function isNoPerson(run: Word[], at: number): boolean {
  const [before = '', word = '', after] = [run[at - 1]?.text, run[at]?.text, run[at + 1]];
  const earlier = run.slice(Math.max(0, at - 8), at).map(({ text }) => text);
  const followsArticle = ARTICLE.test(before) || (/^an?$/.test(before) && earlier.some((each) => ENGLISH.test(each)));
  if (followsArticle && after?.followsSpace && !AFTER_NOUN.test(after.text)) return true;
  if (run[at]?.isCommon && (BEFORE_MONTH.test(before) || /^\d/.test(after?.text ?? ''))) return true;
  if (!MONTH.test(word)) return false;

  if (/^(?:and|or)$/.test(before)) return MONTH.test(earlier.at(-2) ?? '');
  if (before === 'to') return MONTH.test(earlier.at(-2) ?? '') || earlier.some((each) => MOVING.test(each));
  return followsArticle || /^(?:for|from|by|before|after|through|this|about)$/.test(before);
}

/** The keys of the names that a user's text may hold. */
export function nameKeysIn(text: string, vocabulary: Vocabulary): Set<string> {
  const typed = text.slice(0, 2 * NAMING_CHARS);
  const keys = new Set(Array.from(shortHanNamesIn(typed, vocabulary), (name) => `!${name}`));
  for (const run of runsIn(typed, vocabulary)) {
    for (const [start, word] of run.entries()) {
      const longest = IS_UNSPACED.test(word.text) ? LONGEST_UNSPACED_RUN : LONGEST_RUN;
      for (let end = start + 2; end <= Math.min(run.length, start + longest); end++) {
        const words = run.slice(start, end);
        keys.add(`=${joined(words.map(({ text }) => text))}`);
      }

      const name = joined([word.text]);
      const [before, after] = [run[start - 1], run[start + 1]];
      const isPartOfName = (word.followsSpace && before?.mayExtendName) || (after?.followsSpace && after.mayExtendName);
      if (standsAsChannel(run, start)) keys.add(`#${name}`);
      if (DETERMINER.test(before?.text ?? '') && (!after || AFTER_NOUN.test(after.text))) keys.add(`*${name}`);
      if (name.length < 2 || name.includes('@') || (word.isCommon && !word.isProper)) continue;
      if (word.isProper && !name.includes(' ') && (isPartOfName || isNoPerson(run, start))) keys.add(`~${name}`);
      else for (const sign of word.isProper ? '=!' : '=') keys.add(sign + name);
    }
  }
  return keys;
}

/**
 * The keys of a row's names.
 *
 * @param names As a declaration's fields give them. A person also goes by one of their names, and a thing only by all.
 * @param handle The local part of an address, or the value itself where that reads as a name.
 */
export function keysOfNames(names: string[], handle: string | undefined, isPerson: boolean): Set<string> {
  const keys = new Set<string>();
  for (const name of [...names, ...(handle === undefined ? [] : [handle])]) {
    const [family = '', given] = isPerson
      ? name.split(/,\s*/).filter((part) => !TITLE.test(foldWords(part).replaceAll('.', '')))
      : [name];
    const spelled = foldWords(given ? `${given} ${family}` : family).replace(/\(.*\)/, ' ');
    const parts = spelled.split(BETWEEN_PARTS).filter((part) => part && !TITLE.test(part));
    const whole = joined(parts);
    if (whole.length < 2) continue;

    keys.add(
      `${isPerson && TWO_HAN.test(whole) ? '!' : '='}${IS_UNSPACED.test(whole) ? whole.slice(0, LONGEST_UNSPACED_RUN) : /\s/.test(spelled) ? joined(parts.slice(0, LONGEST_RUN)) : whole}`,
    );
    if (parts.length === 1 && (name !== handle || names.length === 0)) keys.add(`~${whole}`);
    if (!isPerson) continue;

    // José García López goes by "José García" and "José López", and Mary-Jane Watson by "Mary-Jane".
    for (const second of parts.length > 2 ? [parts[1], parts.at(-1)] : [])
      keys.add(`=${joined([parts[0] ?? '', second ?? ''])}`);
    for (const [index, part] of parts.entries()) {
      // "baker" and "white" are names only with a capital, but "sarah" is one without.
      const isFirstName = (index === 0 && name !== handle) || IS_UNSPACED.test(part);
      if (part.length > 1) {
        for (const sign of isFirstName && !TWO_HAN.test(part) ? '=!' : '!') keys.add(sign + part);
      } else if (IS_UNSPACED.test(part)) for (const honorific of HONORIFICS) keys.add(`!${part}${honorific}`);
    }
    // Written without a space: the given name of 王小明, and the family name of 田中太郎.
    if (parts.length === 1 && /^[\p{sc=Han}\p{sc=Hangul}]{3,4}$/u.test(whole))
      keys.add(`${/\p{sc=Han}/u.test(whole) ? '!' : '='}${whole.length === 3 ? whole.slice(1) : whole.slice(0, 2)}`);
  }
  return keys;
}

/** The keys of the words and pairs of words in some names, for things that nobody calls by their whole name. */
export function keysOfParts(names: string[], vocabulary: Vocabulary): string[] {
  return names.flatMap((name) => {
    const parts = foldWords(name).split(BETWEEN_PARTS).filter(Boolean);
    const tells = (part = ''): boolean => /\p{L}{2}/u.test(part) && !vocabulary.isCommon(part);
    const pairs = parts
      .slice(1)
      .flatMap((part, index) => (tells(part) || tells(parts[index]) ? joined([parts[index] ?? '', part]) : []));
    return [...parts.filter(tells).flatMap((part) => [`=${part}`, `~${part}`]), ...pairs.map((pair) => `=${pair}`)];
  });
}

/** The key of a channel whose name is one ordinary word. "The launch notes" do not mean #launch. */
export function keyOfChannel(key: string): string {
  return /^[=~][a-z]+$/.test(key) ? `#${key.slice(1)}` : key;
}

/** The keys by which "Launch plan v2.docx" is "launch plan v2" and "the plan". */
export function keysOfNouns(names: string[]): string[] {
  return names.flatMap((name) => {
    const stem = name.replace(/\.[a-z]\w{0,4}$/i, '');
    const words = foldWords(stem)
      .replace(/\(.*\)/, '')
      .split(BETWEEN_PARTS);
    const noun = words.findLast((word) => /^\p{L}{3,}$/u.test(word) && !/^(?:final|draft|copy|new|old)$/.test(word));
    return [...keysOfNames([stem], undefined, false), ...(noun ? [`*${noun}`] : [])];
  });
}
