import { differences } from '../../policy/authoring/diff.js';
import { defaultBundle } from '../../policy/bundle.js';
import type { Config } from '../../policy/config.js';
import {
  BUNDLE_TYPE,
  bundleJson,
  claimedBy,
  EMPTY_BUNDLE,
  layOver,
  seal,
  type UserBundle,
} from '../../policy/user-bundle.js';
import type { PolicyStatus } from '../../server/http/routes/policy.js';
import { bundleUrl, withoutQuery } from '../../server/jobs/policy-follower.js';
import { bundleIfAny, bundleNamed, writeBundle } from '../bundles.js';
import { note, print, printJson, tabulate } from '../output.js';
import { confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { openSigner } from '../signer.js';

interface Output {
  json?: boolean;
}

export function push(name: string, output: Output): Promise<void> {
  return withSidecar(async (sidecar) => activate(sidecar, await bundleNamed(name, sidecar), output));
}

export function setMode(mode: Config['mode'], output: Output): Promise<void> {
  return withSidecar(async (sidecar) => {
    const { content } = await bundleNamed('active', sidecar);
    await activate(sidecar, seal({ ...content, config: { ...content.config, mode } }), output);
  });
}

export function sign(name: string, options: { out: string; audience?: string[]; version?: number }): Promise<void> {
  return withSidecar(async (sidecar) => {
    const bundle = await bundleNamed(name, sidecar);
    const active = await sidecar.get<PolicyStatus>('/v1/policy');
    const published = bundleIfAny(options.out);
    const { version = Math.max(active.version, published ? claimedBy(published).version : 0) + 1, audience } = options;
    const aud = audience?.map((text) => (/^https?:/i.test(text) ? withoutQuery(bundleUrl(text)) : text));
    await showChanges(sidecar, bundle, published?.signature ? published : undefined);
    const signer = await openSigner(sidecar);
    const signature = await signer.sign(BUNDLE_TYPE, { version, digest: bundle.digest, ...(aud && { aud }) });
    writeBundle(options.out, { ...bundle, signature });
    note(`Signed ${options.out} as version ${version}, for ${aud?.join(', ') ?? 'this deployment'}.`);
  });
}

/** A bundle that `policy sign` wrote keeps its signature and its version. */
async function activate(sidecar: Sidecar, bundle: UserBundle, { json }: Output): Promise<void> {
  let { signature } = bundle;
  if (signature === undefined) {
    // Read first, so that a push by someone else while the user reads is a conflict.
    const { version } = await sidecar.get<PolicyStatus>('/v1/policy');
    await showChanges(sidecar, bundle);
    const signer = await openSigner(sidecar);
    signature = await signer.sign(BUNDLE_TYPE, { version: version + 1, digest: bundle.digest });
  }
  const status = await sidecar.post<PolicyStatus>('/v1/policy', bundleJson({ ...bundle, signature }));
  note(`Version ${status.version} is active, in ${status.mode} mode.`);
  if (json) printJson(status);
  else print(status.revision);
}

async function showChanges(sidecar: Sidecar, bundle: UserBundle, earlier?: UserBundle): Promise<void> {
  // An active bundle that does not load must not keep the user from replacing it.
  const from = earlier ?? (await bundleNamed('active', sidecar).catch(() => EMPTY_BUNDLE));
  const changes = differences(defaultBundle(), from, bundle);
  note(tabulate(changes.map(({ part, change }) => [`  ${change}`, part])) || '  nothing changes');
  if (layOver(defaultBundle(), bundle).config.mode !== 'observe') return;
  note('In observe mode Zonegate stops nothing: it records each refusal, and lets the call run.');
  await confirmAtTerminal('Sign it?');
}
