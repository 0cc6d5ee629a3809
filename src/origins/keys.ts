import { sha256 } from '../util/digest.js';

/** A name's digest in two lengths. The store holds these in place of the words that people wrote. */
export interface Key {
  /** Long enough that no one can forge positive evidence. */
  long: string;
  /** A 52-bit integer, for the far more numerous values of D2. */
  short: number;
}

export function keyOf(agent: string, name: string): Key {
  const digest = sha256(`${agent}\n${name}`);
  return { long: digest.slice(0, 32), short: Number.parseInt(digest.slice(0, 13), 16) };
}

/** Put before a `long` digest, it binds the evidence to one session. */
export function scopeOf(agent: string, session: string): string {
  return `${sha256(`${agent}\n${session}`).slice(0, 16)}:`;
}

/** The same, for what holds in all the sessions of one subject. Sessions with no subject share the empty scope. */
export function subjectScopeOf(agent: string, subject: string): string {
  return subject && scopeOf(agent, `\n${subject}`);
}

export const withoutScope = (key: string): string => key.slice(key.indexOf(':') + 1);
