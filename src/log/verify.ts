import { z } from 'zod';
import { letRunBy, ranAtOnce } from '../schema/audit.js';
import { sha256 } from '../util/digest.js';
import { isObject, type JsonObject } from '../util/json.js';
import { entryOf } from '../util/maps.js';
import { DEPLOYMENT, ERASED, ERASURE, isLinkedByText, linkHash } from './chain.js';
import type { AuditRow } from './read.js';

export const headSchema = z.strictObject({ agent: z.string(), seq: z.int().positive(), hash: z.string() });
export type ChainHead = z.infer<typeof headSchema>;

export const verificationSchema = z.object({
  intact: z.boolean(),
  records: z.int(),
  erased: z.int().describe('How many of them were erased'),
  heads: z.array(headSchema).describe('The last record of each chain'),
  problems: z.array(z.string()).describe('The first hundred'),
});
export type Verification = z.infer<typeof verificationSchema>;

const MOST_PROBLEMS = 100;

function parsed(json: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** An erased record that was linked by its text has no digest, and its hash has to be taken as it is. */
function isLinked(previousHash: string, row: AuditRow, fields: JsonObject | undefined): boolean {
  if (row.type === ERASED)
    return fields?.digest === undefined || linkHash(previousHash, String(fields.digest)) === row.hash;
  return linkHash(previousHash, sha256(row.record)) === row.hash || isLinkedByText(previousHash, row);
}

/** Checks records as they stream past, and keeps only the last of each chain. */
export class ChainCheck {
  records = 0;
  #erased = 0;
  /** By agent: the places of erased records that no erasure has listed yet, and whether each still links. */
  readonly #unlisted = new Map<string, Map<unknown, boolean>>();
  readonly #heads = new Map<string, ChainHead>();
  readonly #signed: Map<string, ChainHead>;
  readonly #problems: string[] = [];
  /** The ids that a yes at a host's prompt may name. Unset while no line has had `ran`, as in older exports. */
  #prompted: Set<unknown> | undefined;
  readonly #erasedIds = new Set<unknown>();

  /** @param checkpoint Heads that the chains once had, and so must still pass through. */
  constructor(checkpoint: ChainHead[] = []) {
    this.#signed = new Map(checkpoint.map((head) => [head.agent, head]));
  }

  /** A row of the store. Queries go by its columns, so those must agree with its record too. */
  addRow(row: AuditRow, fields = parsed(row.record)): void {
    const { id, agent, seq, at, type, body, hash } = row;
    const last = this.#heads.get(agent) ?? { seq: 0, hash: '' };
    const signed = this.#signed.get(agent);
    const report = (problem: string): void => this.#report(agent, `record ${seq} (${id}) ${problem}`);
    this.records++;
    if (seq <= last.seq) {
      report(`is out of order: it comes after record ${last.seq}`);
      return;
    }
    if (type === ERASED || type === ERASURE) this.#noteErasing(row, fields);
    if (seq > last.seq + 1) this.#report(agent, `${missing(last.seq + 1, seq - 1)} before ${id}`);
    else if (!isLinked(last.hash, row, fields)) report('was edited or moved');
    else if (
      fields?.id !== id ||
      fields.agent !== agent ||
      fields.seq !== seq ||
      fields.type !== type ||
      Date.parse(String(fields.at)) !== at
    ) {
      report('was edited: its columns differ from its text');
    }
    if (body !== null && sha256(body) !== fields?.bodyDigest) report('had its arguments edited');
    if (signed?.seq === seq && signed.hash !== hash) report("is not the checkpoint's: the chain was rewritten");
    this.#heads.set(agent, { agent, seq, hash });
  }

  /** A line of an export. */
  addLine(line: string, number: number): void {
    const { args, ran, hash, ...fields } = parsed(line) ?? {};
    const { id, agent, seq, at, type } = fields;
    if (typeof agent !== 'string' || typeof seq !== 'number' || typeof hash !== 'string') {
      this.#add(`Line ${number} is not a record of the log`);
      return;
    }
    const columns = { id: String(id), agent, seq, at: Date.parse(String(at)), type: String(type), hash };
    const body = args === undefined ? null : JSON.stringify(args);
    this.addRow({ ...columns, record: JSON.stringify(fields), body }, fields);
    this.#checkRan(agent, fields, ran);
  }

  /** No hash covers `ran`, so it is held against what the chain says. */
  #checkRan(agent: string, fields: JsonObject, ran: unknown): void {
    const hides = (id: unknown): void => this.#report(agent, `the call ${id} ran, and its line does not say so`);
    if (fields.type === ERASED) this.#erasedIds.add(fields.id);
    if (ran !== undefined) this.#prompted ??= new Set();
    if (!this.#prompted) return;
    if (ranAtOnce(fields)) {
      if (ran !== true) hides(fields.id);
    } else if (ran === true) this.#prompted.add(fields.id);
    const answered = letRunBy(fields);
    if (answered && !this.#prompted.has(answered) && !this.#erasedIds.has(answered)) hides(answered);
  }

  /** @param leastLengths By agent: how long its chain is known to have been. */
  finish(leastLengths: ReadonlyMap<string, number> = new Map()): Verification {
    const known = new Map(leastLengths);
    for (const { agent, seq } of this.#signed.values()) known.set(agent, Math.max(seq, known.get(agent) ?? 0));
    for (const [agent, seq] of known) {
      const reached = this.#heads.get(agent)?.seq ?? 0;
      if (reached < seq) this.#report(agent, `the tail was cut: ${missing(reached + 1, seq)}`);
    }
    for (const [agent, places] of this.#unlisted)
      for (const seq of places.keys()) this.#report(agent, `record ${seq} was erased, and no erasure lists it`);
    const problems = this.#problems;
    return {
      intact: problems.length === 0,
      records: this.records,
      erased: this.#erased,
      heads: [...this.#heads.values()],
      problems,
    };
  }

  #noteErasing({ agent, seq, type }: AuditRow, fields: JsonObject | undefined): void {
    const unlisted = entryOf(this.#unlisted, agent, () => new Map());
    if (type === ERASED) {
      this.#erased++;
      unlisted.set(seq, fields?.digest !== undefined);
      return;
    }
    const signed = this.#signed.get(agent)?.seq ?? 0;
    for (const place of [fields?.places].flat()) {
      if (unlisted.get(place) === false && Number(place) <= signed && signed < seq)
        this.#report(
          agent,
          `record ${place}, of release 0.1.0, was erased after the checkpoint, which cannot vouch for those before it`,
        );
      unlisted.delete(place);
    }
  }

  #report(agent: string, problem: string): void {
    this.#add(`${agent === DEPLOYMENT ? 'Deployment' : `Agent ${JSON.stringify(agent)}`}: ${problem}`);
  }

  #add(problem: string): void {
    if (this.#problems.length < MOST_PROBLEMS) this.#problems.push(problem);
  }
}

function missing(first: number, last: number): string {
  return first === last ? `record ${first} is missing` : `records ${first} to ${last} are missing`;
}
