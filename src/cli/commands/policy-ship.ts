import { differences } from '../../policy/authoring/diff.js';
import { unknownObservedRules } from '../../policy/authoring/observed-rules.js';
import { defaultBundle } from '../../policy/bundle.js';
import { type Config, type ConfigChanges, configChangesSchema } from '../../policy/config.js';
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
import { parseOrThrow, ZonegateError } from '../../util/errors.js';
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

interface ModeOptions extends Output {
  agent?: string[];
  rule?: string[];
}

export function setMode(mode: Config['mode'], options: ModeOptions): Promise<void> {
  return withSidecar(async (sidecar) => {
    const { content } = await bundleNamed('active', sidecar);
    const config = parseOrThrow(configChangesSchema, withMode(content.config, mode, options), 'invalid_request');
    const [unknown] = unknownObservedRules(config, content.rules?.sources);
    if (unknown) throw new ZonegateError('invalid_request', `--rule: ${unknown}`);
    await activate(sidecar, seal({ ...content, config }), options);
  });
}

function withMode(config: ConfigChanges, mode: Config['mode'], { agent = [], rule = [] }: ModeOptions): ConfigChanges {
  const { observe, ...others } = config;
  if (agent.length + rule.length === 0) return mode === 'observe' ? { ...config, mode } : { ...others, mode };
  if (config.mode === 'observe')
    throw new ZonegateError('conflict', 'Every agent is observed. First run: zonegate policy mode enforce');
  const changed = (named: string[], listed: string[] = []): string[] => {
    if (mode === 'observe') return [...new Set([...listed, ...named])];
    const stray = named.find((name) => !listed.includes(name));
    if (stray !== undefined) throw new ZonegateError('not_found', `${JSON.stringify(stray)} is not observed`);
    return listed.filter((name) => !named.includes(name));
  };
  return { ...config, observe: { agents: changed(agent, observe?.agents), rules: changed(rule, observe?.rules) } };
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
  const { mode, observe } = layOver(defaultBundle(), bundle).config;
  if (observe.rules.length > 0) note(`These rules are only observed, and stop nothing: ${observe.rules.join(', ')}`);
  if (mode !== 'observe' && observe.agents.length === 0) return;
  const agents = mode === 'observe' ? 'every agent' : observe.agents.join(', ');
  note(`For ${agents}, Zonegate will protect only itself: it records other refusals, and lets the calls run.`);
  await confirmAtTerminal('Sign it?');
}
