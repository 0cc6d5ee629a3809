import type { Destination, Target, TargetKind, ValueKind } from '../schema/target.js';
import { kindFromShape, looksLikeIdentifier, recipientsInside } from './guess.js';
import { InvalidValue, ifValid } from './kinds/invalid-value.js';
import { findOutgoingLinks } from './kinds/outgoing-links.js';
import { parseValue } from './kinds/parse.js';
import type { Place } from './kinds/path.js';
import { parseUrl } from './kinds/url.js';

/** Where in a call a value stands. */
export type Position = Pick<Target, 'param' | 'effect' | 'guessed' | 'shallow' | 'program'>;

const SHOWN_CHARS = 200;

export function invalidTarget(kind: TargetKind, value: string, why: string, position: Position): Target {
  return { kind, value: value.slice(0, SHOWN_CHARS).toWellFormed(), invalid: why, ...position };
}

/** The targets of one string. With no `kind`, it is an undeclared value. */
export function targetsOf(
  kind: ValueKind | 'text' | 'data' | undefined,
  text: string,
  position: Position,
  place: Place,
): Target[] {
  if (text === '' || kind === 'data') return [];
  if (kind === 'text') return linksIn(text, position);
  if (kind === undefined) return undeclaredTargets(text, { ...position, guessed: true }, place);
  try {
    return parseValue(kind, text, place).map((destination) => Object.assign(destination, position));
  } catch (error) {
    if (error instanceof InvalidValue) return [invalidTarget(kind, text, error.message, position)];
    throw error;
  }
}

function undeclaredTargets(text: string, position: Position, place: Place): Target[] {
  const kind = kindFromShape(text);
  if (kind) return targetsOf(kind, text.trim(), position, place);
  const recipients = position.effect === 'send' ? recipientsInside(text) : [];
  const inside = [
    ...recipients.flatMap((address) => targetsOf('email', address, position, place)),
    ...linksIn(text, position),
  ];
  if (position.effect === 'read' || !looksLikeIdentifier(text)) return inside;
  return [...inside, { kind: 'undeclared', value: text.trim().toWellFormed(), ...position }];
}

function linksIn(text: string, position: Position): Target[] {
  if (position.effect !== 'send') return [];
  const links = new Map<string, Target>();
  for (const link of findOutgoingLinks(text)) {
    if (links.has(link.text)) continue;
    // A link that does not parse is still shown to its reader, so it needs an origin like any other.
    const destination: Destination = ifValid(() => parseUrl(link.text, 'link')) ?? {
      kind: 'link',
      value: link.text.toWellFormed(),
    };
    links.set(link.text, { ...destination, ...position, ...(link.bare && { bareHost: true }) });
  }
  return [...links.values()];
}
