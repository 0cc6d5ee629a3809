import type { Destination, Target, TargetKind, ValueKind } from '../schema/target.js';
import { kindFromShape, looksLikeIdentifier, recipientsInside } from './guess.js';
import { InvalidValue, ifValid } from './kinds/invalid-value.js';
import { findOutgoingLinks } from './kinds/outgoing-links.js';
import { parseValue } from './kinds/parse.js';
import type { Place } from './kinds/path.js';
import { climbingReadingsOf } from './kinds/pattern.js';
import { parseUrl } from './kinds/url.js';

/** Where in a call a value stands. */
export type Position = Pick<Target, 'param' | 'effect' | 'guessed' | 'quoted' | 'shallow' | 'program'>;

const SHOWN_CHARS = 200;

export function invalidTarget(kind: TargetKind, value: string, why: string, position: Position): Target {
  return { kind, value: value.slice(0, SHOWN_CHARS).toWellFormed(), invalid: why, ...position };
}

/** The targets of one string. With no `kind`, it is a word of a command that no declaration explains. */
export function targetsOf(
  kind: ValueKind | 'text' | 'data' | undefined,
  text: string,
  position: Position,
  place: Place,
): Target[] {
  if (text === '' || kind === 'data') return [];
  if (kind === 'text') return position.effect === 'send' ? linksIn(text, position) : [];
  if (kind === undefined) return targetsOfUnknownWord(text, { ...position, guessed: true }, place);
  try {
    const destinations = parseValue(kind, text, place);
    // A tool that lists files may take a pattern.
    const readings = kind === 'path' && position.shallow && !position.program ? climbingReadingsOf(text) : [];
    for (const reading of readings) destinations.push(...parseValue(kind, reading, place));
    return destinations.map((destination) => Object.assign(destination, position));
  } catch (error) {
    if (error instanceof InvalidValue) return [invalidTarget(kind, text, error.message, position)];
    throw error;
  }
}

function targetsOfUnknownWord(text: string, position: Position, place: Place): Target[] {
  const kind = kindFromShape(text);
  if (kind) return targetsOf(kind, text.trim(), position, place);
  const inside = proseTargets(text, position, place);
  if (position.effect === 'read' || !looksLikeIdentifier(text)) return inside;
  return [...inside, { kind: 'undeclared', value: text.trim().toWellFormed(), ...position }];
}

/** The links in text that has no declaration, and its recipients if it is itself mail headers or JSON. */
export function proseTargets(text: string, position: Position, place: Place): Target[] {
  if (position.effect !== 'send') return [];
  return [
    ...recipientsInside(text).flatMap((address) => targetsOf('email', address, position, place)),
    ...linksIn(text, position),
  ];
}

export function linksIn(text: string, position: Position): Target[] {
  const links = new Map<string, Target>();
  for (const link of findOutgoingLinks(text)) {
    if (links.has(link.text)) continue;
    // A link that does not parse is still shown to its reader, so it needs an origin like any other.
    const destination: Destination = ifValid(() => parseUrl(link.text, 'link')) ?? {
      kind: 'link',
      value: link.text.toWellFormed(),
    };
    links.set(link.text, { ...destination, ...position, ...(link.bare && { tentative: true }) });
  }
  return [...links.values()];
}
