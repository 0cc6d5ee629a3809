import { type Context, createContext, Script } from 'node:vm';
import { isObject } from './json.js';

const callWork = new Script('work()');
let context: Context | undefined;

/** Runs `work`, or stops it after `milliseconds` and runs `otherwise`. Setting the limit costs about 0.2 ms. */
export function withinTime<T>(milliseconds: number, work: () => T, otherwise: () => T): T {
  context ??= createContext({});
  try {
    return callWork.runInContext(Object.assign(context, { work }), { timeout: milliseconds });
  } catch (error) {
    if (isObject(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return otherwise();
    throw error;
  } finally {
    context.work = undefined;
  }
}
