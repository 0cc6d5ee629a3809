import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import type { Answer } from '../../../schema/check.js';
import { sha256 } from '../../../util/digest.js';
import { DAY } from '../../../util/time.js';

/** How a line that the hook has checked is to run. */
export interface Ticket {
  tool: string;
  confined: boolean;
  /** Each `host:port` that the check has judged. */
  hosts: string[];
  /** Outside, it keeps the project's folders on its PATH. */
  wholePath?: boolean | undefined;
  /** The host's own files. */
  alsoRead: string[];
  alsoWrite: string[];
  /** The sub-agent that made the call. */
  asker?: string | undefined;
}

/** Where the answer to a check with `confine` lets a line run. */
export function placeOf({
  confined = true,
  hosts = [],
  whole_path,
}: Answer): Pick<Ticket, 'confined' | 'hosts' | 'wholePath'> {
  return { confined, hosts, wholePath: whole_path };
}

const KEPT_FOR = 7 * DAY;

const nameOf = (text: string): string => sha256(text).slice(0, 32);

/**
 * The hand-over from a session's hook to the launcher that runs its commands. Tickets lie beside the connection
 * file, in Zonegate's home, which no call may name and no sandbox can see.
 */
export class Tickets {
  readonly #sessions: string;
  readonly #folder: string;

  constructor(connectionFile: string, session: string) {
    this.#sessions = `${connectionFile}.tickets`;
    this.#folder = join(this.#sessions, nameOf(session));
  }

  /** Notes that the hook runs in this session. */
  open(): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  get isOpen(): boolean {
    return existsSync(this.#folder);
  }

  leave(line: string, call: string, ticket: Ticket): void {
    this.open();
    const name = `${nameOf(line)}.${nameOf(call)}`;
    // A launcher must never see half a ticket.
    const draft = join(this.#folder, `.${name}`);
    writeFileSync(draft, JSON.stringify(ticket));
    renameSync(draft, join(this.#folder, name));
  }

  /**
   * Uses up a ticket for this very line. A launcher is not told the call's id, so a confined ticket goes first:
   * one for the outside may belong to a call that still waits for its answer.
   */
  take(line: string): Ticket | undefined {
    const fitting = this.#read(`${nameOf(line)}.`);
    fitting.sort((a, b) => Number(b.ticket.confined) - Number(a.ticket.confined));
    return fitting.find(({ file }) => removed(file))?.ticket;
  }

  /** Drops the tickets of one agent's calls that never ran. Keep the confined ones while a call may still start. */
  dropUnused(asker: string | undefined, { keepConfined = false } = {}): void {
    for (const { file, ticket } of this.#read(''))
      if (ticket.asker === asker && !(keepConfined && ticket.confined)) removed(file);
  }

  dropOldSessions(): void {
    for (const name of readdirSync(this.#sessions)) {
      const folder = join(this.#sessions, name);
      const usedAt = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (folder !== this.#folder && Date.now() - usedAt > KEPT_FOR) rmSync(folder, { recursive: true, force: true });
    }
  }

  #read(start: string): { file: string; ticket: Ticket }[] {
    const names = this.isOpen ? readdirSync(this.#folder) : [];
    return names
      .filter((name) => name.startsWith(start) && !name.startsWith('.'))
      .flatMap((name) => {
        const file = join(this.#folder, name);
        const text = unlessTaken(() => readFileSync(file, 'utf8'));
        return text === undefined ? [] : [{ file, ticket: JSON.parse(text) }];
      });
  }
}

function removed(file: string): boolean {
  const remove = (): true => {
    unlinkSync(file);
    return true;
  };
  return unlessTaken(remove) ?? false;
}

/** Launchers run side by side, and only one of them may get a ticket. */
function unlessTaken<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
