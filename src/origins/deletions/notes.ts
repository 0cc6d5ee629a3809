import type { Query } from '../../store/query.js';
import { giveOriginInSession, keysOf } from '../evidence.js';
import type { EventPlace } from '../intake.js';

/** A session's notes are kept as evidence under this name, so that only a call that deletes has to load them. */
export const NOTES = 'deletions:';

/** What some words say of a thing. All terms are digests. */
export interface Description {
  /** The terms that must fit its sender. */
  by: string[];
  about: string[];
  /** Opinions such as "spam", which only a label can show. */
  judged: string[];
  several?: true;
  /** As "it", "those" and "all" do. */
  points?: true;
  position?: number | 'latest';
}

/** A message of the user's. */
export interface Said {
  doomed: Description[];
  /** It gives no order of its own, as "the newsletters too" does not. */
  follows: boolean;
  topic: Description;
  /** The terms of what must stay. */
  kept: string[];
}

/** A mail, an event, a file or a message, as one result showed it. */
export interface Item {
  /** Its own, and then that of its thread. */
  ids: string[];
  called: string[];
  by: string[];
  about: string[];
  labels: string[];
  time?: number | undefined;
  /** The result showed more than its id. */
  isOpen: boolean;
  /** The model chose nothing that could have left others out of its list. */
  isUnfiltered: boolean;
}

export type Note = { said: Said } | { item: Item };

export function saveNotes(event: EventPlace, notes: Note[], tag = ''): Query[] {
  const keys = keysOf(event.agent, [NOTES]);
  return notes.flatMap((note, index) =>
    giveOriginInSession(event, keys, `@${event.id}${String(index).padStart(4, '0')} ${JSON.stringify(note)}`, tag),
  );
}

/** In the order in which they were made. */
export function notesIn(evidence: string[]): Note[] {
  return evidence.toSorted().map((origin) => JSON.parse(origin.slice(origin.indexOf(' '))));
}
