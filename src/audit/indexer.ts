import { Conflict, type Store } from '../store/store.js';
import { claimSpan, lengthOf, readSpans, type Span, unreadSpans } from './chains.js';
import { Postings } from './postings.js';
import type { Row } from './record.js';

const READER = 'index';

/** A batch is one write, and on SQLite no check is answered during it. */
const POSTINGS_A_BATCH = 8000;

/** Files the log for queries. It follows the log and is no part of a check, whose commit stays an append. */
export class Indexer {
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: Store) {}

  /** What is left to file of each chain, or of one agent's. */
  spans(agent?: string): Promise<Span[]> {
    return unreadSpans(this.store, READER, agent);
  }

  /** Files all that was in the log, or in one agent's chain, when it was called. */
  async catchUp(agent?: string): Promise<void> {
    for (const span of await this.spans(agent)) {
      for (let left = lengthOf([span]); left > 0; ) left = await this.fileBatch(span);
    }
  }

  /** Files the next records of an agent's chain, up to `to` at most. Gives how many are left. */
  fileBatch({ agent, to }: Span): Promise<number> {
    const done = this.#turn.then(async () => {
      const [unread] = await this.spans(agent);
      if (!unread || unread.from >= to) return 0;
      const span = { agent, from: unread.from, to };
      return this.#file(span).catch((error: unknown) => {
        // Another sidecar filed them first.
        if (error instanceof Conflict) return lengthOf([span]);
        throw error;
      });
    });
    this.#turn = done.catch(() => {});
    return done;
  }

  async #file(span: Span): Promise<number> {
    const postings = new Postings();
    let reached = span.to;
    for await (const rows of readSpans(this.store, [span])) {
      for (const row of rows) take(row, postings);
      if (postings.size < POSTINGS_A_BATCH) continue;
      reached = rows.at(-1)?.seq ?? reached;
      break;
    }
    await this.store.write([claimSpan(READER, { ...span, to: reached }), ...postings.writes()]);
    return span.to - reached;
  }
}

function take(row: Row, postings: Postings): void {
  try {
    const record = JSON.parse(row.record);
    postings.add({ ...record, id: row.id }, row.at);
  } catch {
    // A damaged record must not hide those after it. Verification reports it.
  }
}
