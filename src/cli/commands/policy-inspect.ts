import type { VersionInfo } from '../../policy/versions.js';
import type { PolicyStatus } from '../../server/http/routes/policy.js';
import { withQuery } from '../options.js';
import { note, print, printJson, printList, shortTime, tabulate } from '../output.js';
import { withSidecar } from '../sidecar.js';

export async function status({ json }: { json?: boolean }): Promise<void> {
  const active = await withSidecar((sidecar) => sidecar.get<PolicyStatus>('/v1/policy'));
  const { version, revision, base, mode, observe, signer, activatedAt, following, unanalysed, fault } = active;
  const rows = {
    version: version === 0 ? '0 (the policy that ships with Zonegate)' : String(version),
    revision,
    base,
    mode: mode === 'observe' ? 'observe (refused calls run)' : mode,
    'observed agents': observe.agents.join(', '),
    'observed rules': observe.rules.join(', '),
    signed: signer && `${shortTime(activatedAt)} by the key ${signer}`,
    follows: following?.url,
    polled: following?.checkedAt && `${shortTime(following.checkedAt)}: ${following.error ?? 'up to date'}`,
    advice: unanalysed && '0.1.0 built this bundle. Push its folder again, so that its rules are checked more exactly',
    FAULT: fault && `Every call is refused until you push or roll back: ${fault}`,
  };
  if (json) printJson(active);
  else print(tabulate(Object.entries(rows).flatMap(([name, value]) => (value ? [[name, value]] : []))));
  if (fault) process.exitCode = 1;
}

export async function log({ json, ...page }: { json?: boolean; limit?: number; before?: number }): Promise<void> {
  const { versions } = await withSidecar((sidecar) =>
    sidecar.get<{ versions: VersionInfo[] }>(withQuery('/v1/policy/versions', page)),
  );
  const firstWith = (digest: string) => versions.findLast((other) => other.digest === digest)?.version;
  printList(versions, json, 'No versions. The policy that ships with Zonegate is version 0.', {
    VERSION: ({ version }) => String(version),
    ACTIVATED: ({ activatedAt }) => shortTime(activatedAt),
    KEY: ({ signer }) => signer.slice(0, 8),
    'SAME AS': ({ version, digest }) => (firstWith(digest) === version ? '' : String(firstWith(digest))),
    REVISION: ({ revision }) => revision,
  });
}

export async function diff([from, to]: [string, string], { json }: { json?: boolean }): Promise<void> {
  const [{ bundleNamed }, { defaultBundle }, { differences }] = await Promise.all([
    import('../bundles.js'),
    import('../../policy/bundle.js'),
    import('../../policy/authoring/diff.js'),
  ]);
  const found = differences(defaultBundle(), await bundleNamed(from), await bundleNamed(to));
  if (json) printJson(found);
  else if (found.length === 0) note('They are the same.');
  else print(found.map(({ patch }) => patch.trimEnd().replaceAll('\t', '    ')).join('\n'));
}
