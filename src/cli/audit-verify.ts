import { createReadStream, statSync } from 'node:fs';
import { decodeJwt, importJWK, jwtVerify } from 'jose';
import { z } from 'zod';
import { plural } from '../console/wording.js';
import { ChainCheck, type ChainHead, headSchema, type Verification } from '../log/verify.js';
import { algorithmOf, type PublicKey, publicKeySchema } from '../schema/signed.js';
import { messageOf, ZonegateError } from '../util/errors.js';
import { readText } from '../util/text-file.js';
import { parseYaml } from '../util/yaml.js';
import { linesOf, openLines } from './audit-lines.js';
import { inert, note, print, printJson } from './output.js';
import { progressBar } from './progress.js';
import { type Sidecar, withSidecar } from './sidecar.js';
import { type Keys, openSigner } from './signer.js';

export interface VerifyOptions {
  checkpoint?: string;
  key?: string;
  json?: boolean;
}

const CHECKPOINT_TYPE = 'zonegate-checkpoint+jwt';

/** Verifies the store, or else an exported `file`. */
export async function verify(file: string | undefined, options: VerifyOptions): Promise<void> {
  const heads = await signedHeads(options);
  const verdict = await (file ? verifyFile(file, heads) : withSidecar((sidecar) => verifyStore(sidecar, heads)));
  if (!verdict.intact) process.exitCode = 1;
  if (options.json) return printJson(verdict);
  const extent = `${plural(verdict.records, 'record')} in ${plural(verdict.heads.length, 'chain')}`;
  if (!verdict.intact)
    return print([`The log is NOT intact (${extent}):`, ...verdict.problems.map(inert)].join('\n  '));
  if (verdict.records === 0) return print('The log is empty: nothing has been recorded in this store.');
  print(`The log is intact: ${extent}${options.checkpoint ? ', which agree with the checkpoint' : ''}.`);
  if (verdict.erased > 0) print(`${verdict.erased} of them were erased: see "zonegate audit --type erasure".`);
  if (!options.checkpoint)
    note('Only a checkpoint can show a cut tail or a rewritten chain: see "zonegate audit checkpoint".');
}

/** Prints the signed heads of a log that has just been found intact. */
export async function checkpoint(options: VerifyOptions): Promise<void> {
  const earlier = await signedHeads(options);
  await withSidecar(async (sidecar) => {
    const signer = await openSigner(sidecar);
    const { intact, records, heads, problems } = await verifyStore(sidecar, earlier);
    if (!intact)
      throw new ZonegateError('conflict', `The log is not intact, so nothing was signed. ${inert(problems[0] ?? '')}`);
    print(await signer.sign(CHECKPOINT_TYPE, { heads }));
    note(`Signed a checkpoint of ${plural(records, 'record')}. Keep it away from the store.`);
  });
}

async function verifyStore(sidecar: Sidecar, heads: ChainHead[]): Promise<Verification> {
  const { total, batches } = await openLines(sidecar, '/v1/audit/verify', { heads });
  const bar = progressBar('Verifying', total);
  let last = '';
  try {
    for await (const lines of batches) {
      last = lines.at(-1) ?? last;
      if (last) bar.show(JSON.parse(last).records);
    }
  } finally {
    bar.clear();
  }
  return JSON.parse(last);
}

async function verifyFile(file: string, heads: ChainHead[]): Promise<Verification> {
  const check = new ChainCheck(heads);
  try {
    const stream = file === '-' ? process.stdin : createReadStream(file);
    const bar = progressBar(
      'Verifying',
      file === '-' ? 0 : (statSync(file, { throwIfNoEntry: false })?.size ?? 0),
      file !== '-',
    );
    let number = 0;
    for await (const lines of linesOf(stream)) {
      for (const line of lines) if (++number && line.trim() !== '') check.addLine(line, number);
      bar.show(stream.bytesRead);
    }
    bar.clear();
  } catch (error) {
    throw new ZonegateError('invalid_file', `Cannot read ${file} as JSON lines in UTF-8: ${messageOf(error)}`);
  }
  if (check.records > 0 || heads.length > 0) return check.finish();
  throw new ZonegateError(
    'invalid_file',
    `${file} holds no records. Make one with: zonegate audit export --format jsonl`,
  );
}

/** The signature is checked here and not in the sidecar, so that an auditor needs only a public key. */
async function signedHeads({ checkpoint: file, key: keyFile }: VerifyOptions): Promise<ChainHead[]> {
  if (file === undefined) {
    if (keyFile !== undefined) throw new ZonegateError('invalid_request', '--key goes with --checkpoint');
    return [];
  }
  const jwt = readText(file).trim();
  const refusal = (why: string): ZonegateError =>
    new ZonegateError('forbidden', `The checkpoint ${file} is refused: ${why}`);
  const issuer = issuerOf(jwt, file);
  const key = keyFile ? parseYaml(publicKeySchema, readText(keyFile), keyFile) : await enrolledKey(issuer);
  if (!key) throw refusal('no enrolled key of an owner signed it. Name the public key with --key');
  const algorithm = algorithmOf(key);
  const { payload } = await jwtVerify(jwt, await importJWK(key, algorithm), {
    typ: CHECKPOINT_TYPE,
    algorithms: [algorithm],
  }).catch((error: unknown) => {
    throw refusal(messageOf(error));
  });
  return z.array(headSchema).parse(payload.heads);
}

function issuerOf(jwt: string, file: string): string | undefined {
  try {
    return decodeJwt(jwt).iss;
  } catch {
    throw new ZonegateError('invalid_file', `${file} is not a checkpoint. Make one with: zonegate audit checkpoint`);
  }
}

async function enrolledKey(issuer: string | undefined): Promise<PublicKey | undefined> {
  const { keys } = await withSidecar((sidecar) => sidecar.get<Keys>('/v1/keys'));
  return keys.find(({ id, owner, revokedAt }) => id === issuer && owner && !revokedAt)?.key;
}
