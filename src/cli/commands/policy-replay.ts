import { lostRefusals, Replay, type ReplayedOutcome, type ReplayReport } from '../../policy/authoring/replay.js';
import type { Reading } from '../../policy/authoring/stale-facts.js';
import { defaultBundle } from '../../policy/bundle.js';
import type { Site } from '../../policy/site.js';
import { EMPTY_BUNDLE, layOver } from '../../policy/user-bundle.js';
import type { VersionInfo } from '../../policy/versions.js';
import type { Summary } from '../../schema/audit.js';
import type { Decision } from '../../schema/decision.js';
import { ZonegateError } from '../../util/errors.js';
import { entryOf } from '../../util/maps.js';
import { bundleNamed } from '../bundles.js';
import { type RecordedFilter, recordedDecisions } from '../listings.js';
import { inert, note, print, printJson, shortTime, tabulate } from '../output.js';
import { type Sidecar, withSidecar } from '../sidecar.js';

const LISTED = 50;

interface ReplayOptions extends RecordedFilter {
  json?: boolean;
  failOnAllow?: boolean;
  accept?: string[];
}

export async function replay(name: string, options: ReplayOptions): Promise<void> {
  const { json, failOnAllow, accept = [], ...filter } = options;
  const report = await withSidecar(async (sidecar) => {
    const site = await sidecar.get<Site>('/v1/policy/site');
    const { tools } = await sidecar.get<Summary>('/v1/audit/summary');
    const called = tools.map(({ tool }) => tool);
    const run = new Replay(defaultBundle(), await bundleNamed(name, sidecar), site, called);
    const { versions } = await sidecar.get<{ versions: VersionInfo[] }>('/v1/policy/versions?limit=1000');
    const readings = new Map<number, Promise<Reading>>();
    for await (const { items: page } of recordedDecisions(sidecar, filter)) {
      const byVersion = new Map<number, Decision[]>();
      for (const decision of page) entryOf(byVersion, versionOf(decision, versions), () => []).push(decision);
      for (const [version, decided] of byVersion)
        run.add(decided, await entryOf(readings, version, () => readingAt(sidecar, version)));
    }
    return run.report;
  });
  if (json) printJson(report);
  else print(describe(report));
  if (failOnAllow) requireRefusalsToHold(report, accept);
}

/** A revision from before an upgrade names no stored version, so it goes by its time. */
function versionOf({ policy, at }: Decision, versions: VersionInfo[]): number {
  if (policy === defaultBundle().revision) return 0;
  const known = versions.find(({ revision }) => revision === policy);
  return (known ?? versions.find(({ activatedAt }) => activatedAt <= at))?.version ?? 0;
}

/** A stored bundle that does not load has refused every call, by the base's declarations. */
async function readingAt(sidecar: Sidecar, version: number): Promise<Reading> {
  const bundle = await bundleNamed(String(version), sidecar).catch((error: { code?: string }) => {
    if (error.code === 'invalid_bundle') return EMPTY_BUNDLE;
    throw error;
  });
  return layOver(defaultBundle(), bundle);
}

function requireRefusalsToHold(report: ReplayReport, accepted: string[]): void {
  if (report.total === 0)
    throw new ZonegateError('not_found', 'No decision was replayed, which proves nothing. Check the store and --since');
  const isAccepted = new Set(accepted.flatMap((ids) => ids.split(',')));
  const { allowed, unknown } = lostRefusals(report);
  const faults = Object.entries({
    'Refusals that would be allowed': allowed,
    'Refusals that cannot be replayed': unknown,
  })
    .map(([what, ids]) => ({ what, ids: ids.filter((id) => !isAccepted.has(id)) }))
    .filter(({ ids }) => ids.length > 0)
    .map(({ what, ids }) => `${what} (${ids.length}): ${ids.slice(0, LISTED).join(',')}`);
  if (faults.length === 0) return;
  note([...faults, 'Look at each with zonegate explain. Pass those that you mean to allow to --accept.'].join('\n'));
  process.exitCode = 1;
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

function allReasonsOf({ reasons, observed }: ReplayedOutcome): ReplayedOutcome['reasons'] {
  return [...reasons, ...observed.map((reason) => ({ ...reason, code: `${reason.code} (observed)` }))];
}

function whyOf(was: ReplayedOutcome, now: ReplayedOutcome): string {
  const lacking = (ruling: ReplayedOutcome, other: ReplayedOutcome): string[] =>
    allReasonsOf(ruling)
      .filter(({ code }) => !allReasonsOf(other).some((reason) => reason.code === code))
      .map(({ code, value, message }) => [code, message ?? value].filter(Boolean).join(': '));
  const changes = [...lacking(now, was), ...lacking(was, now).map((reason) => `no longer ${reason}`)];
  return changes.join('; ') || [...new Set(now.reasons.map(({ code }) => code))].join(', ');
}
