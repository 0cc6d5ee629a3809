import { DEPLOYMENT } from '../../log/chain.js';
import type { AuditRow } from '../../log/read.js';
import { claimSpan, lengthOf, readSpans, unreadSpans } from '../../log/spans.js';
import { type Query, statement } from '../../store/query.js';
import { changeSetting, settingOf } from '../../store/settings.js';
import { deleteBy, insertInto, updateBy } from '../../store/statements.js';
import type { Store } from '../../store/store.js';
import { Agents } from '../../util/agents.js';
import { sha256 } from '../../util/digest.js';
import { FOREVER } from '../../util/time.js';
import type { Message, Receiver } from './receiver.js';

export interface Delivery extends Message {
  attempts: number;
}

const RECORDS_A_STEP = 2000;
/** While a receiver of the whole log is away, the rest waits in the log itself. */
const MOST_WAITING = 32;

const insert = insertInto('deliveries', ['id', 'payload', 'attempts', 'due', 'at'], 'skip');
const settle = updateBy('deliveries', ['id'], ['payload', 'attempts', 'due']);
const remove = deleteBy('deliveries', 'id');

// Moving `due` ahead reserves the message. Another sidecar takes it only if this one has not finished by then.
const takeDue = statement((db, p: { ids: string; now: number; until: number; limit: number }) => {
  const due = db.selectFrom('deliveries').select('id').where('due', '<=', p.now).where('id', 'like', p.ids);
  return db
    .updateTable('deliveries')
    .set({ due: p.until })
    .where('id', 'in', due.orderBy('due').orderBy('id').limit(p.limit))
    .where('due', '<=', p.now)
    .returningAll();
});

const waiting = statement((db, p: { ids: string }) =>
  db.selectFrom('deliveries').select('id').where('due', '<', FOREVER).where('id', 'like', p.ids).limit(MOST_WAITING),
);

const anyCursor = statement((db, p: { reader: string }) =>
  db.selectFrom('cursors').select('seq').where('reader', '=', p.reader).limit(1),
);

/** One receiver's place in the log and its unsent messages. All sidecars on a store share them. */
export class DeliveryQueue {
  readonly #prefix: string;
  readonly #pauseSetting: string;

  constructor(
    private readonly store: Store,
    private readonly receiver: Receiver,
  ) {
    this.#prefix = `${receiver.name}:`;
    this.#pauseSetting = `paused ${receiver.name} ${sha256(receiver.url)}`;
  }

  /**
   * Moves the cursor and queues the messages in one write, so that nothing is skipped or queued twice.
   * Gives whether more of the log is ready.
   */
  async readLog(now: number): Promise<boolean> {
    const { store, receiver } = this;
    const { name: reader, getsWholeLog } = receiver;
    if (getsWholeLog && (await store.all(waiting({ ids: `${this.#prefix}%` }))).length >= MOST_WAITING) return false;
    const chains = await unreadSpans(store, reader, Agents.all);
    if (!getsWholeLog && (await store.all(anyCursor({ reader }))).length === 0) {
      const skipped = chains.length > 0 ? chains : [{ agent: DEPLOYMENT, from: 0, to: 0 }];
      await store.write(skipped.map((span) => claimSpan(reader, span)));
      return false;
    }
    const unread = chains.filter(({ from, to }) => from < to);
    if (unread.length === 0) return false;

    const share = Math.ceil(RECORDS_A_STEP / unread.length);
    const spans = unread.map((span) => ({ ...span, to: Math.min(span.to, span.from + share) }));
    const rows: AuditRow[] = [];
    for await (const some of readSpans(store, spans)) rows.push(...some);
    const claims = spans.map((span) => claimSpan(reader, span));
    await store.write([...claims, ...this.adding(receiver.messagesIn(rows, now), now)]);
    return lengthOf(spans) < lengthOf(unread);
  }

  adding(messages: Message[], now: number): Query[] {
    return messages.map(({ id, payload }) =>
      insert({ id: this.#prefix + id, payload, attempts: 0, due: now, at: now }),
    );
  }

  /** The next messages that are due, which no other sidecar gets before `until`. */
  async take(now: number, until: number): Promise<Delivery[]> {
    const due = takeDue({ ids: `${this.#prefix}%`, now, until, limit: this.receiver.atOnce });
    const [taken] = await this.store.write([due]);
    return taken.map(({ id, payload, attempts }) => ({ id: id.slice(this.#prefix.length), payload, attempts }));
  }

  /** Counts an attempt. With no `due`, it was the last. */
  settling({ id, payload, attempts }: Delivery, due = FOREVER): Query {
    const key = { id: this.#prefix + id };
    // The id of a message that is done stays, since `otherMessages` may give it again.
    const isNeedless = due === FOREVER && !this.receiver.otherMessages;
    return isNeedless
      ? remove(key)
      : settle({ ...key, payload: due === FOREVER ? '' : payload, attempts: attempts + 1, due });
  }

  async pausedUntil(): Promise<number> {
    return Number((await settingOf(this.store, this.#pauseSetting)) ?? 0);
  }

  /** It holds for the receiver's present URL. */
  pausing(until: number): Query[] {
    return changeSetting(this.#pauseSetting, String(until));
  }
}
