import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { bundleFromJson, bundleFromText, bundleJson, seal } from '../../src/policy/user-bundle.js';
import { DAY } from '../../src/util/time.js';
import { scratchFolder } from '../support/scratch.js';

/**
 * A bundle as the first release built it, with its Rego inside. Never rebuild it: that it still loads
 * and decides is the proof that users' stored bundles do.
 */
export const FROZEN = bundleFromText(gunzipSync(readFileSync(new URL('format-1.json.gz', import.meta.url))).toString());

/** A bundle that needs no `opa`. */
export function bundleOf({ config = {}, tools = {}, rules } = {}) {
  return bundleFromJson(bundleJson(seal({ format: 1, config, declarations: { tools, programs: {} }, rules })));
}

/** The JSON of `bundle`, signed. */
export async function signed(signer, bundle, version, claims) {
  const signature = await signer.sign('zonegate-bundle+jwt', { version, digest: bundle.digest, ...claims });
  return bundleJson({ ...bundle, signature });
}

export async function statusOf(sidecar) {
  return (await sidecar.admin.get('/v1/policy').expect(200)).body;
}

/** Activates `bundle` as the next version. */
export async function push(sidecar, bundle) {
  const json = await signed(sidecar.signer, bundle, (await statusOf(sidecar)).version + 1);
  return (await sidecar.admin.post('/v1/policy').send(json).expect(200)).body;
}

/** Moves the sidecar's clock forward to this hour of the day, in UTC. */
export function moveTo({ time }, hour) {
  const now = Date.now() + time.offset;
  time.offset += (hour * 3_600_000 - (now % DAY) + DAY) % DAY;
}

/** A grant for any mail, which outlasts `moveTo`. */
export function grantMail(sidecar, tools = ['*']) {
  const exp = Math.floor((Date.now() + 30 * DAY) / 1000);
  return sidecar.grant({ tools, exp, allow: [{ kind: 'email', match: '*', from: ['any'] }] });
}

export function writeFiles(files, folder = scratchFolder()) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}
