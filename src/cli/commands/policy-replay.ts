import { Replay, type ReplayedOutcome, type ReplayReport } from '../../policy/authoring/replay.js';
import { defaultBundle } from '../../policy/bundle.js';
import type { Site } from '../../policy/site.js';
import { EMPTY_BUNDLE, layOver } from '../../policy/user-bundle.js';
import type { VersionInfo } from '../../policy/versions.js';
import type { Declarations } from '../../targets/tools/declarations.js';
import { entryOf } from '../../util/maps.js';
import { bundleNamed } from '../bundles.js';
import { type RecordedFilter, recordedDecisions } from '../listings.js';
import { inert, print, printJson, shortTime, tabulate } from '../output.js';
import { type Sidecar, withSidecar } from '../sidecar.js';

const LISTED = 50;

export async function replay(name: string, { json, ...filter }: RecordedFilter & { json?: boolean }): Promise<void> {
  const report = await withSidecar(async (sidecar) => {
    const site = await sidecar.get<Site>('/v1/policy/site');
    const run = new Replay(defaultBundle(), await bundleNamed(name, sidecar), site);
    const declarationsAt = await declarationsByRevision(sidecar);
    for await (const { items: page } of recordedDecisions(sidecar, filter)) {
      for (const revision of new Set(page.map(({ policy }) => policy))) {
        const decided = page.filter(({ policy }) => policy === revision);
        run.add(decided, await declarationsAt(revision));
      }
    }
    return run.report;
  });
  if (json) printJson(report);
  else print(describe(report));
}

/** A revision from before an upgrade names no stored version, and is taken for the newest. */
async function declarationsByRevision(sidecar: Sidecar): Promise<(revision: string) => Promise<Declarations>> {
  const { versions } = await sidecar.get<{ versions: VersionInfo[] }>('/v1/policy/versions?limit=1000');
  const base = defaultBundle();
  const known = new Map([[base.revision, Promise.resolve(base.declarations)]]);
  return (revision) =>
    entryOf(known, revision, async () => {
      const { version = 0 } = versions.find((stored) => stored.revision === revision) ?? versions[0] ?? {};
      return layOver(base, await bundleNamed(String(version), sidecar).catch(() => EMPTY_BUNDLE)).declarations;
    });
}

function describe({ total, unchanged, changed, skipped }: ReplayReport): string {
  const rows = changed
    .slice(0, LISTED)
    .map(({ id, at, tool, was, now }) => [id, shortTime(at), tool, outcomeOf(was), outcomeOf(now), whyOf(was, now)]);
  const idsByCause = new Map<string, string[]>();
  for (const { id, why } of skipped) entryOf(idsByCause, why, () => []).push(id);
  return [
    ...(rows.length > 0 ? [tabulate([['ID', 'TIME', 'TOOL', 'WAS', 'WOULD BE', 'WHY'], ...rows])] : []),
    ...(changed.length > LISTED ? [`… and ${changed.length - LISTED} more, which --json lists`] : []),
    `Of ${total} decisions, ${changed.length} would change, ${unchanged} would not, and ${skipped.length} cannot be replayed.`,
    ...[...idsByCause].map(([why, ids]) => inert(`  ${ids.length} such as ${ids[0]}: ${why}`)),
  ].join('\n');
}

function outcomeOf({ decision, enforced }: ReplayedOutcome): string {
  return enforced ? decision : `${decision} (observed)`;
}

function whyOf(was: ReplayedOutcome, now: ReplayedOutcome): string {
  const lacking = (ruling: ReplayedOutcome, other: ReplayedOutcome): string[] =>
    ruling.reasons
      .filter(({ code }) => !other.reasons.some((reason) => reason.code === code))
      .map(({ code, value, message }) => [code, message ?? value].filter(Boolean).join(': '));
  const changes = [...lacking(now, was), ...lacking(was, now).map((reason) => `no longer ${reason}`)];
  return changes.join('; ') || [...new Set(now.reasons.map(({ code }) => code))].join(', ');
}
