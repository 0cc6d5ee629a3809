import { shortenText } from '../../targets/redact/shorten.js';
import { plainHttpUrl } from '../../util/http-url.js';
import { inert } from '../../util/inert.js';
import { SECOND } from '../../util/time.js';
import { type Announcement, announcing } from './announcements.js';
import type { Receiver } from './receiver.js';

const TITLES = {
  'approval.pending': 'Zonegate: a call waits for approval',
  'call.refused': 'Zonegate: a call was refused',
  'grant.expiring': 'Zonegate: a grant is about to expire',
};
const REASONS_SHOWN = 5;
/** Slack takes 3,000 characters in a block, and an escape makes five of one. */
const LONGEST_LINE = 500;

/** One of Slack's incoming webhooks. It takes a message a second. */
export function slackReceiver(url: string): Receiver {
  return {
    name: 'slack',
    url: plainHttpUrl(url, '$ZONEGATE_SLACK_URL must be an http or https URL with no user name or password'),
    atOnce: 1,
    pace: SECOND,
    ...announcing(slackMessageOf),
    postOf: ({ payload }) => ({ headers: {}, body: payload }),
  };
}

function slackMessageOf(announcement: Announcement): object | undefined {
  // In observe mode nearly every call is a refusal, and none needs anybody.
  if (announcement.type !== 'grant.expiring' && !announcement.data.enforced) return undefined;
  const title = TITLES[announcement.type];
  return {
    // Slack reads `text` as markup, so it holds nothing that anybody else wrote.
    text: title,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'header', text: plainText(title) },
      ...linesOf(announcement).map((line) => ({ type: 'section', text: plainText(line) })),
    ],
  };
}

function linesOf({ type, data }: Announcement): string[] {
  if (type === 'grant.expiring') {
    return [
      `The grant of ${data.tools.join(', ')} to the agent ${data.agent} ends at ${data.expiresAt}.`,
      `zonegate grant renew ${data.id}`,
    ];
  }
  const { id, agent, session, tool, reasons } = data;
  return [
    `${tool}, by the agent ${agent} in the session ${session}`,
    ...reasons.slice(0, REASONS_SHOWN).map(({ code, message }) => `${code}: ${message}`),
    ...(reasons.length > REASONS_SHOWN ? [`… and ${reasons.length - REASONS_SHOWN} more`] : []),
    `zonegate ${type === 'approval.pending' ? 'approve' : 'explain'} ${id}`,
  ];
}

/** It can mention nobody, link nowhere and start no line of its own. */
function plainText(line: string): object {
  const text = shortenText(inert(line), LONGEST_LINE)
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  return { type: 'plain_text', text: text.toWellFormed(), emoji: false };
}
