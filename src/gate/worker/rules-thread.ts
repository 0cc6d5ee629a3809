import { type MessagePort, parentPort } from 'node:worker_threads';
import { type Refusals, type RunnableRules, UserRules } from '../../policy/user-rules.js';
import type { PolicyInput } from '../../schema/policy-input.js';
import type { Declarations } from '../../targets/tools/declarations.js';
import { link } from './link.js';

export interface RuleCalls {
  /** @param policy It is sent only when it has changed. */
  refuse(input: PolicyInput, policy?: [RunnableRules, Declarations]): Refusals;
}

let rules: UserRules;

link<object, RuleCalls>(parentPort as MessagePort, {
  refuse(input, policy) {
    if (policy) rules = new UserRules(...policy);
    return rules.refuse(input);
  },
});
