import type { Recalled } from '../schema/memory-answers.js';

type Item = Recalled['items'][number];

const STANDING = {
  signed: 'confirmed by the user',
  corroborated: "the user's own words",
  promoted: 'reported, not confirmed',
};

/** On one line and in quotes, so that no text can pose as a label or as another item. */
function quoted(text: string): string {
  return JSON.stringify(text).replace(/[\u0085\u2028\u2029]/g, '\\n');
}

function lineOf({ id, zone, basis, type, sources, text, key = '', conflict }: Item): string {
  const labels = [`${zone} ${type}`, basis ? STANDING[basis] : 'untrusted'];
  if (basis !== 'signed') labels.push(`from ${sources.length > 1 ? 'any of ' : ''}${sources.map(quoted).join(' ')}`);
  if (conflict?.outrankedBy) labels.push(`CONFLICT on ${quoted(key)}: outranked by ${conflict.outrankedBy}`);
  else if (conflict) labels.push(`CONFLICT on ${quoted(key)}: ranks above ${conflict.with.slice(0, 3).join(' ')}`);
  return `[${id}; ${labels.join('; ')}] ${quoted(text)}`;
}

/** Recalled items as text for a prompt. */
export function contextOf(items: Item[]): string {
  return items.map(lineOf).join('\n');
}
