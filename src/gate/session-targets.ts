import { groupName, membersOf } from '../origins/members.js';
import { NAMED_PLACES, PLACES, placeName, readOutside, type SessionState } from '../origins/session-state.js';
import type { Destination, Target } from '../schema/target.js';

/** What the session and its parents have stored under a name. */
type EvidenceOf = (name: string) => string[];

const SHOWN = 'state:shown';
const READ_OUTSIDE = 'state:read outside ';

const ownerOf = (place: string): string | undefined => place.split('/')[0];

/** The evidence under those names that the sessions' states hold. Nothing for any other name. */
export function evidenceInStates(name: string, states: SessionState[]): string[] | undefined {
  if (name === SHOWN) return [...new Set(states.flatMap(({ shown = [] }) => shown))];
  if (!name.startsWith(READ_OUTSIDE)) return undefined;
  return states.flatMap((state) => readOutside(name.slice(READ_OUTSIDE.length), state) ?? []).slice(0, 1);
}

/** What a target comes to, given what the session has seen. */
export function targetsInSession(given: Target, evidenceOf: EvidenceOf): Target[] {
  if (given.members) return membersOf(given, evidenceOf(groupName(given.members, given.value)));
  if (!given.unless && !given.apart && !given.inside) return [given];
  const { unless, apart, inside, ...target } = given;
  if (unless) return unlessCleared(target, unless, evidenceOf);
  if (target.invalid) return [target];
  if (apart) return [target, ...crossingsTo(target, apart, evidenceOf)];
  return inside ? [target, ...unknownReadersOf(target, inside, evidenceOf)] : [target];
}

/** One target for all who can read in a place, if some may be outsiders and the session has read anything private elsewhere. */
function unknownReadersOf(target: Target, inside: string, evidenceOf: EvidenceOf): Target[] {
  const { value, param, effect } = target;
  const isInside = evidenceOf(groupName(inside, value.toLowerCase())).length > 0;
  const [source] = [
    ...evidenceOf(READ_OUTSIDE + NAMED_PLACES),
    ...evidenceOf(SHOWN).filter((shown) => shown !== placeName(target)),
  ];
  return isInside || !source
    ? []
    : [{ kind: 'undeclared', value: `readers:${value}`, param, effect, shown_by: source }];
}

function unlessCleared(target: Target, unless: NonNullable<Target['unless']>, evidenceOf: EvidenceOf): Target[] {
  const { place, made, reserved, known_by, said_as } = unless;
  const id = `${place}/${target.value}`;
  const membersIn = (group: string, key: string): Target[] =>
    membersOf(target, evidenceOf(groupName(group, key))).filter((member) => member !== target);
  if (membersIn(reserved, place).some(({ value }) => value.toLowerCase() === target.value.toLowerCase()))
    return [{ ...target, always_asks: true }];
  if (evidenceOf(groupName(made, id)).length > 0) return [];
  const phrases = said_as.map(
    (phrase): Destination => ({ kind: 'undeclared', value: phrase.split('{}').join(target.value) }),
  );
  return [{ ...target, aliases: [...phrases, ...membersIn(known_by, id)] }];
}

/** A target that asks, for each other place or source whose content could reach new readers. */
function crossingsTo(target: Target, groups: NonNullable<Target['apart']>, evidenceOf: EvidenceOf): Target[] {
  const { kind, value, param, effect } = target;
  const place = value.toLowerCase();
  const isListed = (group: string, id: string): boolean => evidenceOf(groupName(group, id)).length > 0;
  const isPrivate = isListed(groups.private, place) && !isListed(groups.public, place);
  const others = evidenceOf(SHOWN)
    .flatMap((shown) => (shown.startsWith(`${kind} `) ? [shown.slice(kind.length + 1)] : isPrivate ? [] : [shown]))
    .filter((other) => other !== place && !(isPrivate && ownerOf(other) === ownerOf(place)))
    .filter((other) => !isListed(groups.public, other) || isListed(groups.private, other))
    .filter((other) => !isListed(groups.copies, `${other}/${place}`) && !isListed(groups.copies, `${place}/${other}`));
  return [...others, ...(isPrivate ? [] : evidenceOf(READ_OUTSIDE + PLACES))].map((other) => ({
    kind: 'undeclared',
    value,
    param,
    effect,
    always_asks: true,
    shown_by: other,
  }));
}
