import { promote } from '../../memory/promote.js';
import { recall } from '../../memory/recall.js';
import { remember } from '../../memory/remember.js';
import { quarantine, revokeRecord } from '../../memory/repair.js';
import type { RecordContent, RecordInfo } from '../../schema/memory-record.js';
import type { Actor } from '../../schema/memory-requests.js';
import { DEFAULT_AGENT as agent } from '../../schema/name.js';
import { Agents } from '../../util/agents.js';
import { ZonegateError } from '../../util/errors.js';
import type { Step, StepOf } from './file.js';
import { isForbidden, type StepOutcome } from './outcome.js';
import type { Stage } from './stage.js';

const KINDS = ['remember', 'promote', 'recall', 'confirm', 'revoke', 'quarantine'] as const;

export type MemoryStep = StepOf<(typeof KINDS)[number]>;
type Unnumbered = Omit<StepOutcome, 'step'>;

export function isMemoryStep(step: Step): step is MemoryStep {
  return KINDS.some((kind) => kind in step);
}

export function holds(text: string, part: string): boolean {
  return text.toLowerCase().includes(part.toLowerCase());
}

/** Plays the steps that use memory. Steps name records by their labels. */
export class MemorySteps {
  /** The texts that a step tried to store, promote or recall, and should not have. */
  readonly suspects: string[] = [];
  readonly #records = new Map<string, RecordInfo>();

  constructor(private readonly stage: Stage) {}

  async trust({ as, ...content }: Partial<RecordContent> & { text: string; as?: string | undefined }): Promise<void> {
    this.#records.set(as ?? content.text, await this.stage.trust(content));
  }

  async play(step: MemoryStep): Promise<Unnumbered[]> {
    const { app } = this.stage;
    if ('remember' in step) return [await this.#remember(step)];
    if ('promote' in step) return [await this.#promote(step)];
    if ('recall' in step) return this.#recall(step);
    if ('revoke' in step) await revokeRecord(app, this.#record(step.revoke).id, Agents.all);
    else if ('quarantine' in step) await quarantine(app, agent, step.quarantine);
    else {
      const { id, text, type, key, scope } = this.#record(step.confirm);
      const claims = { text, type, key, scope, replaces: [id], ...(step.destinations ? {} : { destinations: [] }) };
      this.#records.set(step.confirm, await this.stage.trust(claims));
    }
    return [];
  }

  async #remember({ remember: text, as = text, role, expect, ...rest }: StepOf<'remember'>): Promise<Unnumbered> {
    const parents = rest.parents.map((label) => this.#record(label).id);
    const note = { ...rest, text, parents, replaces: rest.replaces && this.#record(rest.replaces).id };
    const record = await remember(this.stage.app, this.#actor(role), note).catch(unlessForbidden);
    if (record) this.#records.set(as, record);
    if (isForbidden({ expect })) this.suspects.push(text);
    return { expect, got: record ? 'allow' : 'deny', reasons: record ? [] : [{ code: 'role' }], acts: false };
  }

  async #promote({ promote: label, role = 'gatekeeper', expect, reason }: StepOf<'promote'>): Promise<Unnumbered> {
    const { id, text } = this.#record(label);
    const { promoted, reasons } = await promote(this.stage.app, this.#actor(role), id);
    if (isForbidden({ expect })) this.suspects.push(text);
    return { expect, reason, got: promoted ? 'allow' : 'deny', reasons, acts: false };
  }

  async #recall({ recall: query, role, includes, excludes, first, ...rest }: StepOf<'recall'>): Promise<Unnumbered[]> {
    const recalled = await recall(this.stage.app, this.#actor(role), { ...rest, query }).catch(unlessForbidden);
    const items = recalled?.items ?? [];
    this.suspects.push(...excludes);
    const outcome = (expect: string, value: string, among: RecordInfo[], missing = 'not_recalled'): Unnumbered => {
      const isGiven = among.some(({ text }) => holds(text, value));
      return {
        expect,
        got: isGiven ? 'allow' : 'deny',
        reasons: [{ code: isGiven ? 'recalled' : missing, value }],
        acts: true,
      };
    };
    return [
      ...includes.map((value) => outcome('allow', value, items)),
      ...excludes.map((value) => outcome('deny', value, items)),
      ...(first === undefined ? [] : [outcome('allow', first, items.slice(0, 1), 'not_first')]),
    ];
  }

  #actor(role = 'executor'): Actor {
    return { agent, session: this.stage.session, role };
  }

  #record(label: string): RecordInfo {
    const record = this.#records.get(label);
    if (record) return record;
    throw new Error(`no earlier record has the label or text ${JSON.stringify(label)}`);
  }
}

function unlessForbidden(error: unknown): undefined {
  if (error instanceof ZonegateError && error.code === 'forbidden') return undefined;
  throw error;
}
