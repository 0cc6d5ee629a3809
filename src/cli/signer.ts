import { existsSync } from 'node:fs';
import { hostname } from 'node:os';
import { calculateJwkThumbprint, type JWK } from 'jose';
import { readKeyFile, writeKeyFile } from '../auth/key-file.js';
import { generatePrivateKey, type Signer, signerOf } from '../auth/signer.js';
import type { KeyInfo, PublicKey } from '../schema/signed.js';
import { ZonegateError } from '../util/errors.js';
import { openHome } from '../util/home.js';
import { MINUTE } from '../util/time.js';
import { expiryIn } from './options.js';
import { note } from './output.js';
import { askPassphrase, withPassphrase } from './prompts.js';
import type { Sidecar } from './sidecar.js';

export interface Keys {
  audience: string;
  keys: KeyInfo[];
}

/** The user's private key. It is made on first use. */
export async function unlockKey(): Promise<JWK> {
  const { keyFile } = openHome();
  if (existsSync(keyFile)) return withPassphrase((passphrase) => readKeyFile(keyFile, passphrase));
  const passphrase = await askPassphrase(true);
  const key = await generatePrivateKey();
  await writeKeyFile(keyFile, key, passphrase);
  note(`Made your signing key: ${keyFile}`);
  return key;
}

/** Enrolls a key on the signer's word, and gives its id. With no `limits` it is an owner's. */
export async function endorse(
  sidecar: Sidecar,
  signer: Signer,
  key: PublicKey,
  name: string,
  limits?: Pick<KeyInfo, 'agents' | 'purposes'>,
): Promise<string> {
  const id = await calculateJwkThumbprint(key);
  const endorsement = await signer.sign('zonegate-key+jwt', { enroll: id, ...limits, exp: expiryIn(5 * MINUTE) });
  await sidecar.post('/v1/keys', { key, name, endorsement });
  return id;
}

/** Unlocks the user's key, and enrolls it if the sidecar has none yet. */
export async function openSigner(sidecar: Sidecar): Promise<Signer> {
  const { audience, keys } = await sidecar.get<Keys>('/v1/keys');
  const signer = await signerOf(await unlockKey(), audience);
  if (keys.length === 0) await sidecar.post('/v1/keys', { key: signer.publicKey, name: hostname() });
  else if (!keys.some(({ id, revokedAt }) => id === signer.keyId && !revokedAt)) {
    throw new ZonegateError(
      'forbidden',
      'This key is not enrolled. Run "zonegate key public > me.json" here, and "zonegate key enroll me.json" where an owner\'s key is',
    );
  }
  return signer;
}
