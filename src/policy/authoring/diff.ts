import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { stringify } from 'yaml';
import { sha256 } from '../../util/digest.js';
import { canonicalJson } from '../../util/json.js';
import type { Bundle } from '../bundle.js';
import { layOver, type UserBundle } from '../user-bundle.js';

export interface Difference {
  /** A Rego file, `config.yaml`, or one declaration such as `tools.send_email`. */
  part: string;
  change: 'added' | 'changed' | 'removed';
  /** A unified diff. */
  patch: string;
}

const SLOWEST_DIFF_MS = 2000;

/** How two bundles differ, once each lies over `base`. */
export function differences(base: Bundle, from: UserBundle, to: UserBundle): Difference[] {
  const [before, after] = [partsOf(base, from), partsOf(base, to)];
  const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
    (part) => before.get(part) !== after.get(part),
  );
  const found = changed.sort().map((part) => differenceOf(part, before.get(part), after.get(part)));
  // Only what was compiled runs, so a change in it must show even where the sources are the same.
  const [was, is] = [from, to].map(
    ({ content: { rules } }) => `${sha256(canonicalJson([rules?.wasm, rules?.arguments]))}\n`,
  );
  const isUnexplained = was !== is && !changed.some((part) => part.endsWith('.rego'));
  return isUnexplained ? [...found, differenceOf('the compiled rules', was, is)] : found;
}

function partsOf(base: Bundle, bundle: UserBundle): Map<string, string> {
  const { config, declarations } = layOver(base, bundle);
  const declared = Object.entries(declarations).flatMap(([group, entries]) =>
    Object.entries(entries).map(([name, entry]): [string, string] => [`${group}.${name}`, stringify(entry)]),
  );
  return new Map([
    ['config.yaml', stringify(config)],
    ...declared,
    ...Object.entries(bundle.content.rules?.sources ?? {}),
  ]);
}

function differenceOf(part: string, before: string | undefined, after: string | undefined): Difference {
  const [from, to] = [before === undefined ? '/dev/null' : part, after === undefined ? '/dev/null' : part];
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY, timeout: SLOWEST_DIFF_MS };
  const patch = createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, options);
  const change = before === undefined ? 'added' : after === undefined ? 'removed' : 'changed';
  return { part, change, patch: patch ?? `${part} has too many changes to show\n` };
}
