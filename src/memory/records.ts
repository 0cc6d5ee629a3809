import type { Entry, Finding, Impact, Promotion, Recalled, Restored, Stop } from './answers.js';
import { exportAll } from './export.js';
import { inspect } from './inspect.js';
import { listConflicts, listRecords, type Touching, touching } from './listing.js';
import type { MemoryParts } from './parts.js';
import { promote } from './promote.js';
import { recall, selectAmong } from './recall.js';
import { listRecalls } from './recall-log.js';
import type { Authorized, RecordInfo } from './record.js';
import { remember } from './remember.js';
import { impact, quarantine, release, revoke, revokeSignedBy, setFrozen } from './repair.js';
import type { Actor, Note, Page, RecallFilter, RecordFilter, Search, Shortlist } from './requests.js';
import { restore } from './restore.js';
import { describe, getRecord } from './rows.js';
import { submitSigned } from './signed.js';
import { listStops } from './stops.js';

/** The zones D1 and D2. Where an `agent` is given, no other's records are seen. */
export class Memory {
  constructor(private readonly parts: MemoryParts) {}

  remember(actor: Actor, note: Note): Promise<RecordInfo> {
    return remember(this.parts, actor, note);
  }

  recall(actor: Actor, search: Search): Promise<Recalled> {
    return recall(this.parts, actor, search);
  }

  select(actor: Actor, shortlist: Shortlist): Promise<Recalled> {
    return selectAmong(this.parts, actor, shortlist);
  }

  promote(actor: Actor, id: string): Promise<Promotion> {
    return promote(this.parts, actor, id);
  }

  submitSigned(jwt: string, agent?: string): Promise<RecordInfo> {
    return submitSigned(this.parts, jwt, agent);
  }

  async get(id: string, agent?: string): Promise<RecordInfo> {
    return describe(await getRecord(this.parts.store, id, agent), this.parts.clock());
  }

  list(filter: RecordFilter): ReturnType<typeof listRecords> {
    return listRecords(this.parts, filter);
  }

  conflicts(page: Page): ReturnType<typeof listConflicts> {
    return listConflicts(this.parts, page);
  }

  recalls(filter: RecallFilter): ReturnType<typeof listRecalls> {
    return listRecalls(this.parts.store, filter, filter.record === undefined ? undefined : [filter.record]);
  }

  touching(what: Touching): ReturnType<typeof touching> {
    return touching(this.parts, what);
  }

  inspect(agent: string, destinations: Authorized[]): Promise<Finding[]> {
    return inspect(this.parts, agent, destinations);
  }

  impact(id: string, agent?: string): Promise<Impact> {
    return impact(this.parts, id, agent);
  }

  revoke(id: string, agent?: string): Promise<Impact> {
    return revoke(this.parts, id, agent);
  }

  revokeSignedBy(keyId: string): Promise<void> {
    return revokeSignedBy(this.parts, keyId);
  }

  quarantine(agent: string, source: string): Promise<Impact> {
    return quarantine(this.parts, agent, source);
  }

  release(agent: string, source: string): Promise<void> {
    return release(this.parts, agent, source);
  }

  setFrozen(agent: string, frozen: boolean): Promise<void> {
    return setFrozen(this.parts, agent, frozen);
  }

  stops(agent?: string): Promise<Stop[]> {
    return listStops(this.parts.store, agent);
  }

  export(agent: string): AsyncGenerator<Entry> {
    return exportAll(this.parts, agent);
  }

  restore(agent: string, entries: Entry[], keepPromoted = false): Promise<Restored> {
    return restore(this.parts, agent, entries, keepPromoted);
  }
}
