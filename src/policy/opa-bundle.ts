import { messageOf } from '../util/errors.js';
import { isGzip, packTarball, unpackTarball } from '../util/tarball.js';
import { badBundle, bundleFromText, bundleJson, MAX_BUNDLE_BYTES, type UserBundle } from './user-bundle.js';

// The layout is a stored format: a later release must open it.

/**
 * All that Zonegate reads. OPA passes over it, which it would not do with a `policy.wasm`, and that module needs
 * a built-in that only Zonegate has.
 */
const OWN_FILE = 'zonegate.json';
const MANIFEST = '.manifest';
const OPA_SIGNATURES = '.signatures.json';
const MAX_UNPACKED_BYTES = 3 * MAX_BUNDLE_BYTES;

/** What OPA loads. */
function filesForOpa({ built, content }: UserBundle): Record<string, string> {
  const sources = Object.entries(content.rules?.sources ?? {}).map(([name, text]) => [`rules/${name}`, text]);
  const data = JSON.stringify({ config: built.config, declarations: built.declarations });
  return { 'zonegate/data.json': data, ...Object.fromEntries(sources) };
}

/** The bundle as OPA's .tar.gz. */
export function toOpaBundle(bundle: UserBundle): Buffer {
  const hasHelpers = Object.values(bundle.content.rules?.sources ?? {}).some((rego) =>
    /^\s*package\s+lib\b/m.test(rego),
  );
  const manifest = { revision: bundle.digest, roots: ['zonegate', ...(hasHelpers ? ['lib'] : [])], rego_version: 1 };
  return packTarball({
    [MANIFEST]: JSON.stringify(manifest),
    [OWN_FILE]: JSON.stringify(bundleJson(bundle)),
    ...filesForOpa(bundle),
  });
}

/** Opens a bundle's file: OPA's .tar.gz, or the JSON that the API takes. */
export function bundleFromBytes(bytes: Uint8Array): UserBundle {
  if (!isGzip(bytes)) return bundleFromText(new TextDecoder().decode(bytes));
  const files = unpack(bytes);
  const own = files.get(OWN_FILE);
  if (own === undefined) throw badBundle(`it has no ${OWN_FILE}, so "zonegate policy build" did not make it`);
  const bundle = bundleFromText(own);

  // Whoever reviews the bundle with `opa` must see what was signed.
  const expected = new Map(Object.entries(filesForOpa(bundle)));
  const altered = [...expected.keys(), ...files.keys()].find(
    (name) => ![OWN_FILE, MANIFEST, OPA_SIGNATURES].includes(name) && files.get(name) !== expected.get(name),
  );
  if (altered !== undefined)
    throw badBundle(`${JSON.stringify(altered)} was added, removed or altered after it was built`);
  return bundle;
}

function unpack(bytes: Uint8Array): Map<string, string> {
  try {
    return unpackTarball(bytes, MAX_UNPACKED_BYTES);
  } catch (error) {
    throw badBundle(`it cannot be unpacked: ${messageOf(error)}`);
  }
}
