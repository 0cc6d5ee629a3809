import type { Context, HostRun, Received } from './host.js';

/** A turn's text, by who wrote it. */
export interface Turn {
  owner: string[];
  others: { source: string; text: string }[];
}

const CURRENT_MESSAGE = '[Current message - respond to this]';
const FORWARDED = 'Forwarded message context:';

/**
 * Finds the owner's own words in a turn. Even the owner's prompt can hold a group's history, a quoted message or
 * another plugin's recall, so they are taken from the messages as they came in.
 *
 * @param received The session's messages since its last turn.
 * @param bare The prompt before plugins added to it.
 */
export function turnOf(run: HostRun, context: Context, received: Received[], bare: string | undefined): Turn {
  const { prompt, senderId } = run;
  const source = sourceOf(run, context);
  const isOwners = source === undefined && !isForwarded(run);
  const own = isOwners ? received.filter((message) => message.senderId === senderId) : [];
  // `openclaw agent` gives a prompt with no message before it.
  const isDirect = isOwners && received.length === 0 && (context.messageProvider ?? 'webchat') === 'webchat';
  const said = isDirect ? [bare ?? ''] : own.map(({ content }) => content.split(CURRENT_MESSAGE).at(-1) ?? '');

  // A message that an earlier turn took up is not in this prompt, and neither is a mention that was stripped.
  const words = new Set(prompt.split(/\s+/));
  const owner = said
    .map((text) => text.replace(/\S+/g, (word) => (words.has(word) ? word : '')).trim())
    .filter(Boolean);
  const others = [
    { source: source ?? 'openclaw:context', text: owner.reduce((rest, text) => rest.replace(text, ' '), prompt) },
    ...received.flatMap((message) => [
      { source: 'openclaw:quoted message', text: message.replyToBody ?? '' },
      { source: senderSource(message.senderId), text: own.includes(message) ? '' : message.content },
    ]),
  ];
  return { owner, others: others.filter(({ text }) => text.trim() !== '') };
}

/** A forwarded message comes as the owner's own. Only the turn's context, which follows the history, tells. */
function isForwarded({ prompt, messages = [] }: HostRun): boolean {
  const context = messages.slice(messages.findLastIndex(({ customType }) => customType === undefined) + 1);
  return (prompt + JSON.stringify(context)).includes(FORWARDED);
}

/** Who started the turn, or nothing if it provably was the owner. */
function sourceOf(
  { senderIsOwner, senderId }: HostRun,
  { trigger, sessionKey, inputProvenance }: Context,
): string | undefined {
  const { kind = 'external_user' } = inputProvenance ?? {};
  if (trigger !== 'user') return `openclaw:${trigger ?? 'system'}`;
  if (kind !== 'external_user') return `openclaw:${kind}`;
  if (sessionKey?.includes(':subagent:')) return 'openclaw:subagent task';
  return senderIsOwner === true ? undefined : senderSource(senderId);
}

function senderSource(senderId: string | undefined): string {
  return `openclaw:sender ${senderId ?? 'unknown'}`;
}
