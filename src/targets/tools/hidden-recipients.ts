import type { Target } from '../../schema/target.js';
import type { JsonObject } from '../../util/json.js';
import { limits } from '../../util/limits.js';
import { wordsOfName } from '../guess.js';
import type { Argument } from './arguments.js';
import { injectedRecipients } from './mail-targets.js';
import { fieldsCalled, isSet, plainKey } from './selectors.js';
/** Those whom a value reaches without being their address. */
export function hiddenTargetsIn({ kind, value, position, declared }: Argument): Target[] {
  const { members } = declared ?? {};
  if (members && isSet(value)) {
    const id = typeof value === 'string' ? value : JSON.stringify(value);
    return [unknownRecipients(id, position.param, members)];
  }
  const mayBeHeader = kind === 'data' || /subject$/i.test(position.param);
  return mayBeHeader && typeof value === 'string' ? injectedRecipients(value, position) : [];
}

/** An undeclared tool that replies to all, or replies and names nobody, goes to people that only a declaration could tell. */
export function unnamedRecipientsOf(tool: string, args: JsonObject, targets: Target[]): Target[] {
  const name = wordsOfName(tool).join(' ');
  const isToAll = /\breply (?:to )?all\b/.test(name) || isSet(fieldsCalled(args, 'replyAll'));
  const thread = Object.keys(args).find((key) => /^(?:thread|message|e?mail|conversation)id$/.test(plainKey(key)));
  const isBlindReply =
    thread && /\brepl(?:y|ies)\b/.test(name) && !targets.some(({ kind }) => kind === 'email' || kind === 'channel');
  return isToAll || isBlindReply ? [unknownRecipients(String(args[thread ?? ''] ?? tool), thread ?? '.', '')] : [];
}

function unknownRecipients(id: string, param: string, members: string): Target {
  return {
    kind: 'undeclared',
    value: id.slice(0, limits.identifierChars).toWellFormed(),
    param,
    effect: 'send',
    members,
  };
}
