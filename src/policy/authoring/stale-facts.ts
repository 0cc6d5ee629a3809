import { isDeepStrictEqual } from 'node:util';
import { vocabularyOf } from '../../origins/words/vocabulary.js';
import type { InputTarget, PolicyInput } from '../../schema/policy-input.js';
import { behaviourOf } from '../../targets/tools/behaviour.js';
import type { Behaviour, Declarations } from '../../targets/tools/declarations.js';
import { packToolsCalled } from '../../targets/tools/packs.js';
import type { Bundle } from '../bundle.js';

/** The parts of a policy by which messages, results and calls are read. */
export type Reading = Pick<Bundle, 'config' | 'declarations'>;

/** Facts on record that another policy might have found otherwise. */
export interface Doubt {
  why: string;
  /** The input with those facts at their most favourable, and at their least. */
  extremes(input: PolicyInput): PolicyInput[];
}

function withTargets(input: PolicyInput, facts: Partial<InputTarget>): PolicyInput {
  return { ...input, targets: input.targets.map((each) => (each.origins.length > 0 ? { ...each, ...facts } : each)) };
}

const NO_FACTS = {
  vouched_by: undefined,
  known: undefined,
  unseen: undefined,
  shown_here: undefined,
  on_named_site: undefined,
};

const requestDoubt = (why: string): Doubt => ({
  why: `${why}, so it may have been requested or forbidden otherwise`,
  extremes: (input) => [
    withTargets({ ...input, call: { ...input.call, requested: true } }, { forbidden: undefined }),
    withTargets({ ...input, call: { ...input.call, requested: false } }, { forbidden: true }),
  ],
});

const originDoubt = (why: string): Doubt => ({
  why: `${why}, so its origins may differ`,
  extremes: ({ session, ...input }) => [
    withTargets(
      { ...input, session: { ...session, private: false, untrusted: false } },
      { ...NO_FACTS, origins: ['user'] },
    ),
    withTargets(
      { ...input, session: { ...session, private: true, untrusted: true } },
      { ...NO_FACTS, origins: ['untrusted'], unseen: 'user' },
    ),
  ],
});

/** How a tool's results are read, under each of its cases. */
function resultReadingOf(declarations: Declarations, name: string): unknown[] {
  const own = Object.hasOwn(declarations.tools, name) ? declarations.tools[name] : undefined;
  // Which pack's tool a name stands for can depend on a call's arguments.
  const tools = own ? [own] : packToolsCalled(declarations, name).map(({ tool }) => tool);
  return tools
    .flatMap((tool): Partial<Behaviour>[] => [tool, ...Object.values(tool.when ?? {}).flatMap(Object.values)])
    .map(({ returns, rows, decode, public: isPublic, delegates }) => [returns, rows, decode, isPublic, delegates])
    .filter((parts) => parts.some((part) => part !== undefined));
}

/** Origins and requests come from events, which a replay does not read again. This tells where that could matter. */
export class StaleFacts {
  readonly #ofEveryCall: Doubt[] = [];
  readonly #requestWordsChanged: boolean;

  /** @param calledTools Every tool in the log. A result of any of them may have given a value its origin. */
  constructor(
    private readonly earlier: Reading,
    private readonly now: Reading,
    calledTools: string[],
  ) {
    const differs = (part: (reading: Reading) => unknown): boolean => !isDeepStrictEqual(part(earlier), part(now));
    this.#requestWordsChanged = differs(({ config }) => config.words);
    if (differs(({ config }) => ({ ...config.words, requests: undefined })))
      this.#ofEveryCall.push(originDoubt('"words" changes'));
    if (differs(({ config }) => config.party_ids)) this.#ofEveryCall.push(requestDoubt('"party_ids" changes'));
    const reread = calledTools.find((tool) => differs(({ declarations }) => resultReadingOf(declarations, tool)));
    if (reread) this.#ofEveryCall.push(originDoubt(`the results of ${reread} are read differently`));
  }

  /** @param recorded The input as it was. `input` is the same call, as the candidate reads it. */
  doubtsAbout(recorded: PolicyInput, input: PolicyInput): Doubt[] {
    const doubts = [...this.#ofEveryCall];
    const requests = requestsOf(this.now, input);
    if (this.#requestWordsChanged) doubts.push(requestDoubt('"words" changes'));
    else if (requests.length > 0 && !isDeepStrictEqual(requestsOf(this.earlier, recorded), requests))
      doubts.push(requestDoubt('other words now request its tool'));
    // What is looked up about a value depends on what is done with it.
    const asRecorded = ({ kind, value, effect }: InputTarget): boolean =>
      recorded.targets.some((old) => old.kind === kind && old.value === value && old.effect === effect);
    if (!input.targets.every((target) => target.invalid || asRecorded(target)))
      doubts.push(originDoubt('the effect on a target changes'));
    return doubts;
  }
}

/** The requests of which a call needs one. */
export function requestsOf({ config, declarations }: Reading, { call }: PolicyInput): string[] {
  if (call.effect === 'read') return [];
  return vocabularyOf(config.words).requestsFor(call.tool, behaviourOf(declarations, call.tool, call.args));
}
