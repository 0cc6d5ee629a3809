import type { Change, Place } from '../audit/log.js';
import type {
  Entry,
  Finding,
  Impact,
  Promotion,
  Recalled,
  RecallInfo,
  RecordConflict,
  Restored,
  Stop,
} from './answers.js';
import type { Touching } from './listing.js';
import type { MemoryParts } from './parts.js';
import type { Authorized, RecordInfo } from './record.js';
import type { Actor, Note, Page, RecallFilter, RecordFilter, Search, Shortlist } from './requests.js';

type Paged<Items> = Items & { next?: string | undefined };

/**
 * The zones D1 and D2. Where an `agent` is given, no other's records are seen. Each part is loaded on first use, so
 * that a sidecar which only checks calls starts no slower for it.
 */
export class Memory {
  constructor(private readonly parts: MemoryParts) {}

  async remember(actor: Actor, note: Note): Promise<RecordInfo> {
    return (await import('./remember.js')).remember(this.parts, actor, note);
  }

  async recall(actor: Actor, search: Search): Promise<Recalled> {
    return (await import('./recall.js')).recall(this.parts, actor, search);
  }

  async select(actor: Actor, shortlist: Shortlist): Promise<Recalled> {
    return (await import('./recall.js')).selectAmong(this.parts, actor, shortlist);
  }

  async promote(actor: Actor, id: string): Promise<Promotion> {
    return (await import('./promote.js')).promote(this.parts, actor, id);
  }

  async submitSigned(jwt: string, agent?: string): Promise<RecordInfo> {
    return (await import('./signed.js')).submitSigned(this.parts, jwt, agent);
  }

  async get(id: string, agent?: string): Promise<RecordInfo> {
    const { describe, getRecord } = await import('./rows.js');
    return describe(await getRecord(this.parts.store, id, agent), this.parts.clock());
  }

  async list(filter: RecordFilter): Promise<Paged<{ records: RecordInfo[] }>> {
    return (await import('./listing.js')).listRecords(this.parts, filter);
  }

  async conflicts(page: Page): Promise<Paged<{ conflicts: RecordConflict[] }>> {
    return (await import('./listing.js')).listConflicts(this.parts, page);
  }

  async recalls(filter: RecallFilter): Promise<Paged<{ recalls: RecallInfo[] }>> {
    return (await import('./recall-log.js')).listRecalls(
      this.parts.store,
      filter,
      filter.record === undefined ? undefined : [filter.record],
    );
  }

  async touching(what: Touching): Promise<{ records: RecordInfo[]; recalls: RecallInfo[] }> {
    return (await import('./listing.js')).touching(this.parts, what);
  }

  async inspect(agent: string, destinations: Authorized[]): Promise<Finding[]> {
    return (await import('./inspect.js')).inspect(this.parts, agent, destinations);
  }

  async impact(id: string, agent?: string): Promise<Impact> {
    return (await import('./repair.js')).impact(this.parts, id, agent);
  }

  async revoke(id: string, agent?: string): Promise<Impact> {
    return (await import('./repair.js')).revoke(this.parts, id, agent);
  }

  async revocationsBy(keyIds: string[], agent: string, place: Place): Promise<Change[]> {
    return (await import('./repair.js')).revocationsBy(this.parts, keyIds, agent, place);
  }

  async quarantine(agent: string, source: string): Promise<Impact> {
    return (await import('./repair.js')).quarantine(this.parts, agent, source);
  }

  async release(agent: string, source: string): Promise<void> {
    return (await import('./repair.js')).release(this.parts, agent, source);
  }

  async setFrozen(agent: string, frozen: boolean): Promise<void> {
    return (await import('./repair.js')).setFrozen(this.parts, agent, frozen);
  }

  async stops(agent?: string): Promise<Stop[]> {
    return (await import('./stops.js')).listStops(this.parts.store, agent);
  }

  async *export(agent: string): AsyncGenerator<Entry> {
    yield* (await import('./export.js')).exportAll(this.parts, agent);
  }

  async restore(agent: string, entries: Entry[], keepPromoted = false): Promise<Restored> {
    return (await import('./restore.js')).restore(this.parts, agent, entries, keepPromoted);
  }
}
