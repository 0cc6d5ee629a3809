import type { Event } from '../schema/event.js';
import { retryOnConflict } from '../store/store.js';
import { newId } from '../util/ids.js';
import { readContent } from './content.js';
import { commitIntake, type EventParts, eventRow, type Intake, type Stamp } from './intake.js';
import { readResult } from './results.js';
import { noteRequests } from './session-state.js';
import type { SessionName, StateChange } from './sessions.js';
import { readUserMessage } from './user-messages.js';
/** Indexes what hosts report, as it arrives, so that a check never reads text. */
export class Events {
  constructor(private readonly parts: EventParts) {}

  /** Gives the event's id once every later check will see it. */
  report({ agent, session }: SessionName, event: Event): Promise<string> {
    return retryOnConflict(async () => {
      const at = this.parts.clock();
      const lineage = await this.parts.lineages.read({ agent, session });
      const stamp = { agent, session, subject: lineage.subject, lineage, at, id: newId(at) };
      await commitIntake(this.parts.store, stamp, await this.#read(stamp, event));
      return stamp.id;
    });
  }

  async #read(stamp: Stamp, event: Event): Promise<Intake> {
    switch (event.type) {
      case 'user_message':
        return readUserMessage(this.parts, stamp, event.text);
      case 'tool_result':
        return readResult(this.parts, { ...stamp, call: event.call }, event.result);
      case 'content':
        return readContent(this.parts, stamp, event);
      case 'plan':
        return readPlan(stamp, event.tools);
    }
  }
}

/** A plan says what the user's words so far have asked for, so it takes their place, and that of an earlier plan. */
function readPlan(stamp: Stamp, tools: string[]): Intake {
  const change: StateChange = (state) => {
    const requests = tools.map((tool) => `tool:${tool}`);
    state.requests = {};
    noteRequests(state, requests, stamp.at);
    if (state.task?.meantFor) state.task.meantFor = requests;
  };
  return { row: eventRow(stamp, 'plan', 'plan', tools.join(' ')), change, writes: [], last: [] };
}
