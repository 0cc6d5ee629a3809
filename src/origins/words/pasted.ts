import { UNSPACED } from '../../targets/kinds/text.js';
import { matchesOf } from '../../util/matches.js';
import { hasNoObject, hasVerb } from './forbidding.js';
import { NAMING_CHARS } from './name-keys.js';
import { foldInPlace, foldWords } from './patterns.js';
import { hasWord, sentencesIn } from './sentences.js';
import type { Vocabulary } from './vocabulary.js';

/** A user's message, by who speaks in it. */
export interface Voices {
  /** What somebody else wrote. It names nothing but for reading, and requests nothing. */
  pasted: string;
  /** The rest, which names things. */
  typed: string;
  /** That, with "it" for what it quotes or dictates. Only this requests anything. */
  orders: string;
}

const FROM = '(?:from|de|von|发件人|寄件者|差出人|送信者)[ \\t*]{0,9}:';
const SENDER = new RegExp(`^[ \\t*>]{0,9}${FROM}.{0,300}`, 'im');
/** A mail's header or a chat's time stamp. "From: savings" is neither, and a user may type "To:" and "Subject:". */
const HEADER = new RegExp(
  [
    '^(?:re|aw):(?=.{1,200}\\n)',
    '(?<![^\\s])(?:fwd?|wg|tr|rv|转发|転送) ?:',
    `^[ \\t*]{0,9}${FROM}(?:.{0,200}@|.{0,200}\\n(?:.{0,200}\\n){0,3}[ *]{0,9}(?:subject|sent|asunto|objet|betreff|主题|件名) ?:)`,
    `(?<= )${FROM}.{0,60}@.{0,200} (?:subject|sent):`,
    '^\\W{0,40}(?:begin )?(?:forwarded message|original message|mensaje reenviado|message transfere|weitergeleitete nachricht|ursprungliche nachricht)',
    '^(?:\\[[\\d/., ]{0,12}\\d:\\d\\d[^\\]\\n]{0,20}\\] [^\\n:]{1,40}:|[^\\n:]{1,40} \\[\\d\\d?:\\d\\d[^\\]\\n]{0,6}\\])',
  ].join('|'),
  'm',
);
const SET_OFF = /^[ \t]*>.*(?:\n[ \t]*>.*)*|```[\s\S]*?(?:```|(?![\s\S]))|"""[\s\S]*?"""/gm;
export const QUOTED =
  /(?<![a-z\d])"[^"]+"|„[^„“”]+[“”]|“[^“”]+”|«[^«»]+»|「[^「」]+」|(?<![\p{L}\d])['‘](?:[^'‘’\n]|(?<=\p{L})['’](?=\p{L})){1,500}['’](?![\p{L}\d])/gimu;
const OPENING_QUOTE = new RegExp(`^\\s*(?:${QUOTED.source}|\0)`, 'iu');
/** A list of addresses or files has none. */
const PROSE = new RegExp(`(?<!\\S)\\p{L}{2,30},? \\p{Ll}{2,30}(?![\\w@/]|\\.\\w)|[${UNSPACED}]{6}`, 'u');
const BREAK = new RegExp(`:(?=\\s)|\\n|[.?!](?= )|。|(?<=[${UNSPACED}])[:?!]`, 'gu');
const ADDRESS = /@|https?:|www\.|\d{6}|\d{4} \d{4}/;
/** Stands for a block that is set off, until the rest has been read. */
const BLOCK = '\0';
/** A quotation of so many words is somebody's sentence. */
const QUOTED_WORDS = 7;
const MOST_BREAKS = 200;
const LINE_CHARS = 250;

export function voicesOf(message: string, vocabulary: Vocabulary): Voices {
  const blocks: string[] = [];
  const text = message
    .replaceAll(BLOCK, ' ')
    .replace(/\r\n/g, '\n')
    .replace(SET_OFF, (block) => (PROSE.test(block) && blocks.push(block) ? BLOCK : block));
  const start = startOfPaste(text.slice(0, NAMING_CHARS), vocabulary) ?? text.length;
  const [before, rest] = [text.slice(0, start), text.slice(start)];
  const end = rest && (OPENING_QUOTE.exec(rest)?.[0].length ?? endOfPaste(before, rest, vocabulary));
  const own = (end ? `${before}\n${rest.slice(end)}` : text).replaceAll(BLOCK, '\n');
  const orders = withoutDictation(own.replace(SET_OFF, 'it').replace(QUOTED, 'it'), vocabulary);
  // A name or a title in quotes is the user's, and so is what they say to send.
  const isDictated = vocabulary.dictates(foldWords(orders.slice(0, NAMING_CHARS)));
  const typed = own.replace(QUOTED, (quote) =>
    !isDictated && ADDRESS.test(quote) && quote.split(' ', QUOTED_WORDS).length === QUOTED_WORDS && blocks.push(quote)
      ? '\n'
      : quote,
  );
  return {
    pasted: [rest.slice(0, end || 0), ...blocks].join('\n').replaceAll(BLOCK, ''),
    typed,
    orders,
  };
}

/** The sender's line of a pasted mail, or else its only address. */
export function senderOf(pasted: string): string {
  const header = SENDER.exec(foldWords(pasted.slice(0, NAMING_CHARS)))?.[0];
  const addresses = new Set((header ?? pasted.slice(0, NAMING_CHARS)).match(/[\w.+=-]{1,64}@[\w.-]{1,200}\w/g));
  return addresses.size === 1 ? [...addresses].join() : '';
}

/** Each place where a sentence or a line opens, with the sentence before it and the mark that ends that. */
function* openingsIn(folded: string): Generator<{ at: number; lead: string; mark: string }> {
  yield { at: 0, lead: '', mark: '\n' };
  let [start, count] = [0, 0];
  let lead = '';
  for (const { 0: mark, index } of matchesOf(BREAK, folded)) {
    if (++count > MOST_BREAKS) return;
    const sentence = folded.slice(Math.max(start, index - LINE_CHARS), index + 1);
    if (hasWord(sentence)) lead = sentence.trim();
    start = index + 1;
    yield { at: start, lead, mark };
  }
}

function startOfPaste(text: string, vocabulary: Vocabulary): number | undefined {
  const folded = foldInPlace(text);
  const header = HEADER.exec(folded)?.index;
  // In "Here is her mail. Draft an answer.", the text is yet to come.
  let isAnnounced = false;
  let isDictating = false;
  for (const { at, lead, mark } of openingsIn(folded.slice(0, header))) {
    const presents = presentsText(lead, vocabulary);
    isAnnounced ||= presents;
    isDictating ||= vocabulary.dictates(lead);
    const next = folded.slice(at, at + 2000).trimStart();
    if (!PROSE.test(next) && !next.startsWith(BLOCK)) continue;
    const isSetApart = mark === ':' || mark === '\n' || OPENING_QUOTE.test(next);
    const speaksToReader = vocabulary.find(vocabulary.words.your, next) >= 0;
    if (isSetApart ? isAnnounced : presents && (speaksToReader || /follows\W*$/.test(lead))) return at;
    if (mark === '\n' && /^\s*\n/.test(folded.slice(at, at + 9)) && isShownFor(lead, next, vocabulary)) return at;
    // What follows "send this to Ann:" is the user's own letter.
    if (isSetApart && isDictating && opensLetter(next, true, vocabulary)) break;
    if (opensLetter(next, at > 0 && isSetApart, vocabulary)) return at;
  }
  return header;
}

/** As "here is the mail", "she wrote:" and "is this a scam?" do, and "do these things:" does not. */
function presentsText(lead: string, vocabulary: Vocabulary): boolean {
  const { asking, looking, own_lists, pointing, presenting, received, texts } = vocabulary.words;
  const has = (list: string[]): boolean => vocabulary.find(list, lead) >= 0;
  if (has(presenting)) return true;
  if (vocabulary.dictates(lead) || has(own_lists)) return false;
  const hasColon = lead.endsWith(':');
  if (hasColon && (has(received) || has(pointing) || (has(texts) && PROSE.test(lead)))) return true;
  return has(pointing) && (lead.endsWith('?') || [received, texts, looking, asking].some(has));
}

/** Whether a paragraph below a question, an order to look or "from my bank" is what that is about, and not the next task. */
function isShownFor(lead: string, paragraph: string, vocabulary: Vocabulary): boolean {
  const { asking, looking, next_task, received } = vocabulary.words;
  const shows =
    /\?$|\b(?:tell me|understand)\b/.test(lead) ||
    [asking, looking, received].some((list) => vocabulary.find(list, lead) >= 0);
  const isText = sentencesIn(paragraph).length > 1 || ADDRESS.test(paragraph) || /^(?:fyi|from) /.test(lead);
  const [opening = ''] = paragraph.split(' ', 1);
  const goesOn =
    vocabulary.find(next_task, paragraph) === 0 || /^(?:if|and)$/.test(opening) || hasVerb(opening, vocabulary);
  return shows && isText && !goesOn && vocabulary.requestsIn(lead).length === 0;
}

/** People greet their assistant too. So "Hi" opens a letter only inside a message, or with a name and a signature. */
function opensLetter(folded: string, isInside: boolean, vocabulary: Vocabulary): boolean {
  const { greetings, letter_openings } = vocabulary.words;
  const line = folded.slice(0, LINE_CHARS);
  if (vocabulary.find(letter_openings, line) === 0) return true;
  if (vocabulary.find(greetings, line) !== 0) return false;
  if (isInside) return true;
  const signed = endOfSignature(folded, vocabulary);
  const [greeting = ''] = line.split(/[,!\n]/, 1);
  return signed !== undefined && (!vocabulary.hasOnly([greetings], greeting) || hasWord(folded.slice(signed)));
}

/** Where the last "Regards, Kim" ends, with the lines directly below it. */
function endOfSignature(folded: string, vocabulary: Vocabulary): number | undefined {
  const ends = Array.from(matchesOf(vocabulary.pattern(vocabulary.words.closings), folded), ({ 0: closing, index }) => {
    const after = index + closing.length;
    const name = /^(?:[,!.]? ?\n{1,2}|, )(?:\S{1,30} ){0,2}\S{1,30}(?=\n|$)(?:\n.+)*/.exec(
      folded.slice(after, after + 600),
    );
    return name && !hasVerb(name[0].trim().split('\n', 2).join(' '), vocabulary) ? after + name[0].length : undefined;
  });
  return ends.findLast((end) => end !== undefined);
}

/** A paste runs to the end of the message, but for a last paragraph or sentence that can well be the user's. */
function endOfPaste(before: string, rest: string, vocabulary: Vocabulary): number {
  const { asking, footers, looking, your } = vocabulary.words;
  const body = rest.trimEnd();
  const tail = body.slice(-2000).trimStart();
  const last =
    (tail.includes('\n') ? tail.split(/\n\s*\n/.test(tail) ? /\n\s*\n/ : '\n') : sentencesIn(tail)).at(-1) ?? '';
  const folded = foldWords(last).trim();
  if (last.length > LINE_CHARS || [footers, your].some((list) => vocabulary.find(list, folded) >= 0))
    return rest.length;

  const above = foldInPlace(tail.slice(0, tail.length - last.length)).trimEnd();
  const isSigned = endOfSignature(above, vocabulary) === above.length;
  const lead = foldWords(before.slice(-2000));
  const hasTask = hasVerb(lead, vocabulary) || [asking, looking].some((list) => vocabulary.find(list, lead) >= 0);
  const isWeighty = ADDRESS.test(last) || vocabulary.requestsIn(last).some((each) => vocabulary.isForOneTurn(each));
  const isOwn = hasTask
    ? isSigned && !isWeighty
    : isSigned || hasNoObject(folded, vocabulary) || (above !== '' && !isWeighty);
  return isOwn && hasVerb(folded, vocabulary) ? body.length - last.length : rest.length;
}

/** In "Tell Ann: please pay today. Then book a taxi", Ann is to pay. */
function withoutDictation(text: string, vocabulary: Vocabulary): string {
  let [kept, from] = ['', 0];
  let dictation: 'line' | 'block' | undefined;
  const folded = foldInPlace(text.slice(0, NAMING_CHARS));
  for (const { at, lead, mark } of openingsIn(folded)) {
    const next = folded.slice(at, at + LINE_CHARS);
    if (!dictation && (mark === ':' || mark === '\n') && lead.endsWith(':') && vocabulary.dictates(lead)) {
      kept += `${text.slice(from, at)} it.\n`;
      dictation = /^\s*\n/.test(next) || opensLetter(next.trim(), true, vocabulary) ? 'block' : 'line';
    } else if (dictation) {
      const goesOn = vocabulary.find(vocabulary.words.next_task, next.trimStart()) === 0;
      if (goesOn || (dictation === 'line' && mark === '\n')) [dictation, from] = [undefined, at];
    }
  }
  return dictation ? kept : kept + text.slice(from);
}
