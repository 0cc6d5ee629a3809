import type { Behaviour } from '../../targets/tools/declarations.js';
import { isSet, plainKey, select } from '../../targets/tools/selectors.js';
import { flatArguments } from '../../targets/tools/wrappers.js';
import type { JsonObject } from '../../util/json.js';
import type { EventPlace } from '../intake.js';
import { keyOf } from '../keys.js';
import { payloadOf } from '../payload.js';
import { ARGUMENTS, textsAmong } from '../rows.js';
import type { Vocabulary } from '../words/vocabulary.js';
import type { Item } from './notes.js';
import { digestsOf, instantOf, termsIn, timeInWords } from './terms.js';

const MOST_ITEMS = 500;
const MOST_TERMS = 60;
const LONGEST_FIELD = 300;

const NO_FILTER = /^(?:\$?(?:top|select)|limit|maxresults|pagesize|fields|userid|usergoogleemail|channel(?:id)?)$/;
const NEGATED_GROUP = /-\S*["(]|[{}]|\bNOT\b|\bAROUND\b/;
const SEARCH_TERM = /(-?)(?:(\w+):)?("[^"]*"|\([^()]*\)|[^\s()]+)/g;
const DESCRIBING_OPERATOR = /^(?:from|subject|label|category|in|is|list|older_than|)$/i;

export function itemIdOf(agent: string, id: string): string {
  return keyOf(agent, `item:${id}`).long;
}

/** The items that a result shows, by its tool's declaration. */
export function itemsIn(
  result: unknown,
  { items, decode, within }: Behaviour,
  given: JsonObject,
  { agent, at }: EventPlace,
  vocabulary: Vocabulary,
): Item[] {
  if (!items) return [];
  const args = flatArguments(given, within);
  const terms = (texts: string[]): string[] => texts.flatMap((text) => termsIn(text, vocabulary));
  const digests = (all: string[]): string[] => digestsOf(agent, [...new Set(all)].slice(0, MOST_TERMS));
  const queries = (items.search ?? []).flatMap((param) =>
    textsAmong(select(args, param)).map((query) => (/^label/i.test(param) ? `label:${query}` : query)),
  );
  const searched = (operator: RegExp): string[] => queries.flatMap((query) => termsSought(query, operator, vocabulary));
  const [soughtBy, soughtAbout] = [searched(/^from$/i), searched(DESCRIBING_OPERATOR)];
  const soughtLabels = searched(/^(?:label|category|in|is)$/i);
  const isUnfiltered = Object.entries(args).every(
    ([key, value]) => NO_FILTER.test(plainKey(key)) || !isSet(value) || /^(?:in:)?inbox$/i.test(String(value)),
  );

  const rows = select(payloadOf(result, items.decode ?? decode).value, items.at ?? '.').slice(0, MOST_ITEMS);
  return rows.flatMap((row): Item[] => {
    const texts = (selectors: string[] = []): string[] =>
      textsAmong(
        selectors.flatMap((each) =>
          each.startsWith(ARGUMENTS) ? select(args, each.slice(ARGUMENTS.length)) : select(row, each),
        ),
      ).map((text) => text.slice(0, LONGEST_FIELD));
    const [id, thread] = texts(items.id);
    if (id === undefined) return [];
    const [time = ''] = texts(items.time);
    const by = terms([timeInWords(time, at), ...texts(items.by)]);
    const labels = terms(texts(items.labels));
    const about = [...labels, ...terms(texts(items.about))];
    return [
      {
        ids: [id, thread ?? id].map((each) => itemIdOf(agent, each)),
        called: digests(terms(items.called)),
        by: digests([...soughtBy, ...by]),
        about: digests([...soughtAbout, ...about]),
        labels: digests([...soughtLabels, ...labels]),
        time: instantOf(time),
        isOpen: by.length + about.length > 0,
        isUnfiltered,
      },
    ];
  });
}

/** The terms that hold for all that a search finds: those that each of its alternatives asks for. */
function termsSought(query: string, operators: RegExp, vocabulary: Vocabulary): string[] {
  if (query.length > LONGEST_FIELD || NEGATED_GROUP.test(query)) return [];
  const [first = [], ...others] = query
    .split(/\bOR\b|\|/i)
    .map((alternative) =>
      [...alternative.matchAll(SEARCH_TERM)].flatMap(([term, not, operator = '', value = '']) =>
        !not && operators.test(operator) && !/(?:^|[(\s])-/.test(value)
          ? termsIn(operator === 'older_than' ? term : value, vocabulary)
          : [],
      ),
    );
  return first.filter((term) => others.every((other) => other.includes(term)));
}
