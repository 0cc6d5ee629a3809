import { keptTextOf } from '../origins/kept-text.js';
import { payloadOf } from '../origins/payload.js';
import type { Passage } from '../schema/explanation.js';
import type { Tables } from '../store/tables.js';
import { behaviourOf } from '../targets/tools/behaviour.js';
import type { Declarations } from '../targets/tools/declarations.js';
import { excerptOf, lengthNamed } from './excerpt.js';
import { type RowWithText, revived, rowsIn } from './result-rows.js';

type Event = Pick<Tables['events'], 'type' | 'source' | 'text' | 'packed'>;

/** Where an event names `value`. Rows are found in the kept text when a person asks, so a result pays nothing for them. */
export function passageOf(event: Event | undefined, declarations: Declarations, value = ''): Passage {
  const kept = event ? keptTextOf(event) : null;
  if (!event || kept === null) return {};
  const rows = event.type === 'tool_result' ? rowsOfResult(event.source, kept, declarations) : [];
  const lengths = rows.map(({ text }) => lengthNamed(text, value));
  // A row that names only the site of a link is not its source, if another part of the result has the whole link.
  const most = Math.max(1, lengthNamed(kept, value), ...lengths);
  const holding = rows.filter((_, index) => lengths[index] === most);
  return {
    excerpt: excerptOf(holding[0]?.text ?? kept, value),
    rows: holding.length > 0 ? holding.map(({ sender, subject }) => ({ sender, subject })) : undefined,
  };
}

function rowsOfResult(source: string, text: string, declarations: Declarations): RowWithText[] {
  const result = revived(text);
  const { decode } = behaviourOf(declarations, source.replace(/^tool:/, ''), {});
  const declared = decode && decode !== 'json' ? rowsIn(payloadOf(result, decode).value) : [];
  return declared.length > 0 ? declared : rowsIn(result);
}
