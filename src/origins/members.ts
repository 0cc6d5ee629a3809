import type { Destination, Target } from '../schema/target.js';
import type { Query } from '../store/query.js';
import { ifValid } from '../targets/kinds/invalid-value.js';
import { parseValue } from '../targets/kinds/parse.js';
import { NO_SYMLINKS } from '../targets/kinds/path.js';
import { limits } from '../util/limits.js';
import { entryOf } from '../util/maps.js';
import { giveOriginInSession, keysOf, type Moment } from './evidence.js';

/** The people behind an id, such as those on a thread. With no `people`, the result showed one that could not be read. */
export interface Group {
  name: string;
  people: Destination[] | undefined;
}

const MEMBER = '@member ';
const UNREADABLE = '@members unreadable';
const LISTED = '@members listed';
const LONGEST_MEMBER = 320;

export function groupName(group: string, id: string): string {
  return `members:${group}:${id}`;
}

/** A large event is written in turns, so the mark that a group is listed comes after its members. */
export function saveMembers(event: Moment, groups: Group[]): Query[] {
  const names = new Map<string, string[]>();
  for (const { name, people } of groups) {
    const members = people?.map(({ kind, value }) =>
      value.length > LONGEST_MEMBER ? UNREADABLE : `${MEMBER}${kind} ${value}`,
    );
    for (const member of members ?? [UNREADABLE]) entryOf(names, member, (): string[] => []).push(name);
  }
  names.set(
    LISTED,
    groups.map(({ name }) => name),
  );
  return [...names].flatMap(([origin, some]) => giveOriginInSession(event, keysOf(event.agent, some), origin));
}

/** The targets for the members that a group's evidence lists. If they are not all known, `target` stays as it is. */
export function membersOf(target: Target, evidence: string[]): Target[] {
  const members = [...new Set(evidence.filter((origin) => origin.startsWith(MEMBER)))].sort();
  if (!evidence.includes(LISTED) || evidence.includes(UNREADABLE) || members.length > limits.targetsPerCall)
    return [target];
  const { kind: _kind, value: _value, members: _members, ...place } = target;
  return members.flatMap((member) => {
    const [, kind, value = ''] = /^@member (\S+) (.*)$/s.exec(member) ?? [];
    const parsed = ifValid(() => parseValue(kind as 'email', value, NO_SYMLINKS));
    return parsed?.map((destination): Target => ({ ...destination, ...place })) ?? [target];
  });
}
