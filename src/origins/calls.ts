import type { InputTarget, PolicyInput } from '../schema/policy-input.js';
import type { Effect } from '../schema/target.js';
import { mustChange, type Query, statement } from '../store/query.js';
import { deleteBy, insertInto, selectBy, updateBy } from '../store/statements.js';
import type { Tables } from '../store/tables.js';
import { foldCase } from '../targets/kinds/text.js';
import { redact, redactText } from '../targets/redact/redact.js';
import { type Secrecy, secrecyOf } from '../targets/redact/targets.js';
import type { JsonObject } from '../util/json.js';
import { keyOf } from './keys.js';
import { hasKnownOrigin } from './origin-names.js';
import { Scan, textOf } from './scan.js';
import { partyOf } from './session-state.js';
import type { SessionName } from './sessions.js';
import { inEitherCase } from './words.js';

const PROGRESS = ['hash', 'state', 'at', 'paid', 'running', 'shared'] as const;

/** What became of the checks under one call id. */
export type CallProgress = Pick<Tables['calls'], (typeof PROGRESS)[number]>;

export interface CallName extends SessionName {
  call: string;
}

/** What is kept of a call's arguments until its result comes. */
export interface CallDetail {
  /** Without secrets. */
  args: JsonObject;
  cwd?: string | undefined;
  /** Its path targets, in canonical form. */
  paths: string[];
  /** Digests of the values in strings that lost a secret. Without them, a value behind `token=` could come back as trusted. */
  hidden: number[];
  effect?: Effect;
  /** The URLs that it fetches or posts to. */
  pages?: string[] | undefined;
  /** Whom it sends to, by `partyOf`. */
  recipients?: string[] | undefined;
  /** It changes something, but no file, and sends to nobody. So it may add a row to a trusted list. */
  plants?: true | undefined;
}

export const findCall = selectBy('calls', 'agent', 'session', 'call');

export const findProgress = statement((db, { agent, session, call }: CallName) =>
  db
    .selectFrom('calls')
    .select(PROGRESS)
    .where(({ and }) => and({ agent, session, call })),
);

export const saveCall = insertInto(
  'calls',
  ['agent', 'session', 'call', 'tool', 'hash', 'state', 'detail', 'at', 'paid', 'running', 'shared'],
  ['agent', 'session', 'call'],
);

export const saveProgress = updateBy(
  'calls',
  ['agent', 'session', 'call'],
  ['state', 'at', 'paid', 'running', 'shared'],
);

const updateAllowed = updateBy('calls', ['agent', 'session', 'call', 'state'], ['paid', 'running']);

/** It is a `Conflict` if the call's result has come meanwhile, since the check is then no repeat. */
export function saveRepeat(call: Tables['calls']): Query {
  return mustChange(updateAllowed(call));
}

const remove = deleteBy('calls', 'agent', 'session', 'call', 'hash', 'running');

const countDown = statement((db, { agent, session, call, hash, running }: Tables['calls']) =>
  db
    .updateTable('calls')
    .set((row) => ({ running: row('running', '-', 1), state: 'refused' }))
    .where(({ and }) => and({ agent, session, call, hash, running })),
);

/** Notes that a result has come, after which the same check is a new call. A check since `call` was read is a `Conflict`. */
export function finishCall(call: Tables['calls']): Query {
  return mustChange(call.running > 1 ? countDown(call) : remove(call));
}

export type RedactedArguments = Pick<CallDetail, 'args' | 'hidden'> & { secrecy?: Secrecy };

export function redactArguments(agent: string, original: JsonObject): RedactedArguments {
  const secretive: string[] = [];
  const args = redact(original, (string) => secretive.push(string)) as JsonObject;
  if (secretive.length === 0) return { args, hidden: [] };
  return {
    args,
    hidden: Array.from(inEitherCase(new Scan().read(textOf(secretive)).names), (name) => keyOf(agent, name).short),
    secrecy: secrecyOf(original, args),
  };
}

export function callDetailOf(
  { args, hidden }: RedactedArguments,
  { effect, cwd }: PolicyInput['call'],
  targets: InputTarget[],
): CallDetail {
  const valid = targets.filter(({ invalid }) => !invalid);
  const valuesOf = (wanted: string): string[] => valid.filter(({ kind }) => kind === wanted).map(({ value }) => value);
  const [paths, pages] = [valuesOf('path'), valuesOf('url').map(redactText)];
  const recipients = valid.filter(
    ({ kind, effect, guessed }) => effect === 'send' && !guessed && /^(?:email|channel|id:)/.test(kind),
  );
  const isElsewhere = paths.length > 0 || valid.some(({ kind }) => kind === 'command');
  const isMessage =
    effect === 'send' &&
    (recipients.length > 0 || valid.some(({ param }) => /^(?:to|cc|bcc|recipients?|channel)$/i.test(param)));
  return {
    args,
    cwd,
    paths,
    hidden,
    effect,
    pages: pages.length > 0 ? pages : undefined,
    recipients: recipients.length > 0 ? recipients.map(partyOf) : undefined,
    plants: (effect !== 'read' && !isElsewhere && !isMessage && bringsNews(args, valid)) || undefined,
  };
}

/** A call that holds no text but values that are known already can add no row, and rename none. */
function bringsNews(args: JsonObject, targets: InputTarget[]): boolean {
  const known = new Set(targets.filter(({ origins }) => hasKnownOrigin(origins)).map(({ value }) => foldCase(value)));
  const isNews = (value: unknown): boolean =>
    typeof value === 'string'
      ? !known.has(foldCase(value))
      : typeof value === 'object' && Object.values(value ?? {}).some(isNews);
  return isNews(args) || targets.some(({ origins }) => !hasKnownOrigin(origins));
}
