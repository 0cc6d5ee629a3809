import { isUtf8 } from 'node:buffer';
import { parse as parseForm } from 'node:querystring';
import { isDeeperThan, parsedOrSame } from '../../util/json.js';
import { limits } from '../../util/limits.js';
import { isMail } from '../kinds/mail.js';

/** Gives nothing for text that is not in its encoding. */
export type Decoder = (text: string) => unknown;

/** The steps of a selector that decode a string. */
export const DECODERS = new Map<string, Decoder>([
  ['@json', fromJson],
  ['@base64', (text) => bytesOfBase64(text)?.toString()],
  ['@form', fromForm],
  ['@list', (text) => text.split(',').map((item) => item.trim())],
  ['@terms', termsOfQuery],
  ['@dmarc', dmarcVerdictOf],
  ['@lower', (text) => text.toLowerCase()],
  ['@branch', branchOf],
  ['@repo', (url) => /^https:\/\/[^/]+\/([^/]+\/[^/]+)$/.exec(url)?.[1]],
]);

export function fromJson(text: string): unknown {
  const value = parsedOrSame(text);
  return value === text || isDeeperThan(value, limits.argumentDepth) ? undefined : value;
}

/** The text in a string of JSON, if that was encoded before. A sentence in quotes gives nothing. */
export function fromJsonString(text: string): string | undefined {
  const list = /^\s*"/.test(text) ? fromJson(`[${text}]`) : undefined;
  const [inner] = Array.isArray(list) && list.length === 1 ? list : [];
  const isEncoded = typeof inner === 'string' && (/^\s*[[{<"]/.test(inner) || isMail(inner) || !/\s/.test(inner));
  return isEncoded ? inner : undefined;
}

/** In either alphabet, and with or without line breaks. */
export function bytesOfBase64(text: string): Buffer | undefined {
  const packed = text.replace(/[\r\n]/g, '');
  return /^[\w+/-]+={0,2}$/.test(packed) ? Buffer.from(packed, 'base64') : undefined;
}

/** As `bytesOfBase64`, for a string that may just as well be a word or an identifier. */
export function textOfBase64(text: string): string | undefined {
  const bytes = text.length >= 12 ? bytesOfBase64(text) : undefined;
  const decoded = bytes && isUtf8(bytes) ? bytes.toString() : undefined;
  return decoded && !/[^\P{Cc}\t\r\n]/u.test(decoded) ? decoded : undefined;
}

export function fromForm(text: string): object | undefined {
  const isForm =
    /^[\w.%[\]-]{1,100}=[^\s=]/.test(text) && (!/\s/.test(text.trim()) || /&[\w.%[\]-]{1,100}=/.test(text));
  return isForm ? { ...parseForm(text.trim(), '&', '=', { maxKeys: 0 }) } : undefined;
}

/** The terms of a Drive query that hold for all that it finds: those joined by `and`, in brackets or not. */
function termsOfQuery(query: string): string[] {
  // Each string and bracket is put aside under a number, from the inside out.
  const aside: string[] = [];
  const putAside = (text: string): string => `\0${aside.push(text) - 1}\0`;
  const isPlain = query.length <= 1000 && !query.includes('\0');
  let rest = isPlain ? query.replace(/'(?:[^'\\]|\\.)*'/g, putAside) : '';
  if (/['"\\]/.test(rest)) return [];
  while (/\([^()]*\)/.test(rest)) rest = rest.replace(/\([^()]*\)/g, putAside);

  const termsIn = (text: string): string[] =>
    (/\bor\b|[()]/i.test(text) ? [] : text.split(/\band\b/i)).flatMap((term) => {
      const whole = term.trim().replace(/\0(\d+)\0/g, (_, number) => String(aside[Number(number)]));
      return /^\s*\0\d+\0\s*$/.test(term) && whole.startsWith('(') ? termsIn(whole.slice(1, -1)) : [whole];
    });
  return termsIn(rest);
}

/** Of an Authentication-Results header. The sender chooses some of what stands in its quotes and comments. */
function dmarcVerdictOf(header: string): string {
  const plain = header.replace(/"(?:[^"\\]|\\.){0,500}"|\([^()"\\]{0,500}\)/g, ' ');
  const verdicts = Array.from(plain.matchAll(/;\s*dmarc\s*=\s*(\w+)/gi), ([, verdict = '']) => verdict.toLowerCase());
  return /["()]/.test(plain) || verdicts.length !== 1 ? 'none' : String(verdicts[0]);
}

/** `owner/repo/branch`, from the address that GitHub's API gives a branch. */
function branchOf(url: string): string | undefined {
  const [, repo, branch] =
    /^https:\/\/[^/]+(?:\/api\/v3)?\/repos\/([^/]+\/[^/]+)\/git\/refs\/heads\/(.+)$/.exec(url) ?? [];
  return repo && `${repo.toLowerCase()}/${branch}`;
}
