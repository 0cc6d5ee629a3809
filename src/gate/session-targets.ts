import { giveOriginInSession, keysOf } from '../origins/evidence.js';
import type { Lineage } from '../origins/lineages.js';
import { groupName, membersOf } from '../origins/members.js';
import type { Target } from '../schema/target.js';
import type { Query } from '../store/query.js';

/** What the session and its parents have stored under a name. */
type EvidenceOf = (name: string) => string[];

const SHOWN_BY = '@shown by ';

const shownName = (kind: string): string => `shown:${kind}`;
const ownerOf = (place: string): string | undefined => place.split('/')[0];

/** What a target comes to, given what the session has seen. */
export function targetsInSession(given: Target, evidenceOf: EvidenceOf): Target[] {
  if (given.members) return membersOf(given, evidenceOf(groupName(given.members, given.value)));
  if (!given.unless && !given.apart) return [given];
  const { unless, apart, ...target } = given;
  if (unless) return unlessCleared(target, unless, evidenceOf);
  return apart && !target.invalid ? [target, ...crossingsTo(target, apart, evidenceOf)] : [target];
}

function unlessCleared(target: Target, groups: NonNullable<Target['unless']>, evidenceOf: EvidenceOf): Target[] {
  const { place, made, reserved } = groups;
  const isMade = evidenceOf(groupName(made, `${place}/${target.value}`)).length > 0;
  const members = membersOf(target, evidenceOf(groupName(reserved, place))).filter((member) => member !== target);
  if (members.some(({ value }) => value.toLowerCase() === target.value.toLowerCase()))
    return [{ ...target, always_asks: true }];
  return isMade || members.length > 0 ? [] : [target];
}

/** A target that asks, for each other place whose content could reach new readers. */
function crossingsTo(target: Target, groups: NonNullable<Target['apart']>, evidenceOf: EvidenceOf): Target[] {
  const { kind, value, param, effect } = target;
  const place = value.toLowerCase();
  const isListed = (group: string, id: string): boolean => evidenceOf(groupName(group, id)).length > 0;
  const isPrivate = isListed(groups.private, place) && !isListed(groups.public, place);
  return [...new Set(evidenceOf(shownName(kind)))]
    .map((origin) => origin.slice(SHOWN_BY.length))
    .filter((other) => other !== place && !(isPrivate && ownerOf(other) === ownerOf(place)))
    .filter((other) => !isListed(groups.public, other) || isListed(groups.private, other))
    .map((other) => ({ kind: 'undeclared', value, param, effect, always_asks: true, shown_by: other }));
}

/** The writes that note which places a running call will show. What a child reads can reach its parents. */
export function recordShown(agent: string, { names, subject }: Lineage, at: number, targets: Target[]): Query[] {
  return targets
    .filter(({ shows }) => shows)
    .flatMap(({ kind, value }) =>
      names.flatMap((session) =>
        giveOriginInSession(
          { agent, session, subject, at },
          keysOf(agent, [shownName(kind)]),
          SHOWN_BY + value.toLowerCase(),
        ),
      ),
    );
}
