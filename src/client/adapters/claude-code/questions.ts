import { isObject, type JsonObject } from '../../../util/json.js';

export const QUESTION_TOOL = 'AskUserQuestion';

/** The tool's input has room for the answers, and a host that only allows the call would hand them back as given. */
export function answersItself({ answers, annotations, response }: JsonObject): boolean {
  return [answers, annotations, response].some((given) => (isObject(given) ? Object.keys(given).length > 0 : given));
}

/** What the user chose or typed. The questions are the model's words, and a dialog that timed out had no user. */
export function wordsOfUser(result: unknown): string {
  if (!isObject(result) || result.afkTimeoutMs !== undefined) return '';
  const valuesOf = (map: unknown): unknown[] => (isObject(map) ? Object.values(map) : []);
  const notes = valuesOf(result.annotations).map((annotation) => isObject(annotation) && annotation.notes);
  return [...valuesOf(result.answers), result.response, ...notes].filter((text) => typeof text === 'string').join('\n');
}
