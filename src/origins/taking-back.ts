import { behaviourOf } from '../targets/tools/behaviour.js';
import type { ReadingPolicy } from './intake.js';
import type { Said } from './said.js';
import { haltRequests, type SessionState, withdrawRequests } from './session-state.js';
import type { Turn } from './words/turns.js';
import { vocabularyOf } from './words/vocabulary.js';

/** The requests that a message ends. */
export interface TakenBack {
  isEmpty: boolean;
  covers(tool: string): boolean;
  change(state: SessionState): void;
}

/** @param lastAsked What the last order requested. */
export function takenBackBy(
  said: Said,
  turn: Turn,
  lastAsked: string[],
  { words, declarations }: ReadingPolicy,
  at: number,
): TakenBack {
  const vocabulary = vocabularyOf(words);
  const retracted = lastAsked.filter((request) => turn.retracts || (turn.replaces && vocabulary.isForOneTurn(request)));
  const weighty = turn.retracts ? words.one_turn.map((list) => `list:${list}`) : [];
  const withdrawn = new Set([...said.withdrawn, ...retracted, ...weighty]);
  const covers = (tool: string): boolean =>
    vocabulary.requestsFor(tool, behaviourOf(declarations, tool, {})).some((request) => withdrawn.has(request));

  return {
    isEmpty: withdrawn.size === 0,
    covers,
    change(state) {
      if (withdrawn.size === 0) return;
      for (const request of Object.keys(state.requests ?? {}))
        if (request.startsWith('tool:') && covers(request.slice('tool:'.length))) delete state.requests?.[request];
      withdrawRequests(state, [...withdrawn], at);
      haltRequests(state, retracted, at);
    },
  };
}
