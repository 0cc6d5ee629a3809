import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { UntrustedLink } from '../../../schema/event.js';
import type { Session } from '../../index.js';

const PROMPT_FILES = 'AGENTS SOUL IDENTITY USER TOOLS HEARTBEAT BOOT BOOTSTRAP MEMORY memory'.split(' ');
const NOTE = '\n\nNote from Zonegate:';
const MOST_NOTED = 5;

const reported = new Map<string, string>();

/** Reports the files that OpenClaw puts into the prompt with no tool call, whenever they have changed. */
export async function reportPromptFiles(session: Session, workspace: string): Promise<void> {
  const report = async (file: string): Promise<void> => {
    const text = await readFile(file, 'utf8').catch(() => '');
    if (text === (reported.get(file) ?? '')) return;
    reported.set(file, text);
    await session.content(`file:${file}`, text);
  };
  await Promise.all(PROMPT_FILES.map((name) => report(join(workspace, `${name}.md`))));
}

/** The reply with a note on its untrusted links, or nothing if it needs none. */
export async function withLinkNote({ connection, name }: Session, reply: string): Promise<string | undefined> {
  if (!/\w\.\w|:\/\//.test(reply)) return undefined;
  const lines = await connection
    .request<{ links: UntrustedLink[] }>('POST', '/v1/links', { session: name, text: reply })
    .then(
      ({ links }) => describe(links),
      () => (/:\/\/|\bwww\./.test(reply) ? ['The links in this reply could not be checked.'] : []),
    );
  const note = [NOTE, ...lines].join('\n');
  // A reply passes two hooks on some channels. A note that the model forged spares it nothing.
  return lines.length === 0 || reply.endsWith(note) ? undefined : reply + note;
}

function describe(links: UntrustedLink[]): string[] {
  // Outsiders can choose these names, and the note must hold no link or markup of its own.
  const plain = (text: string): string =>
    text
      .slice(-100)
      .replace(/[^\p{L}\p{N} :/_.-]/gu, ' ')
      .replaceAll('.', '․');
  const lines = links.map(({ link, source }) => {
    const host = URL.canParse(link) ? new URL(link).host : link;
    return `The link to ${plain(host)} came only from untrusted content: ${plain(source.name)}, ${source.at.slice(0, 10)}.`;
  });
  const distinct = [...new Set(lines)];
  return [...distinct.slice(0, MOST_NOTED), ...(distinct.length > MOST_NOTED ? ['So did other links.'] : [])];
}
