import { readFile, writeFile } from 'node:fs/promises';
import { CompactEncrypt, compactDecrypt, errors, type JWK } from 'jose';
import { messageOf, ZonegateError } from '../util/errors.js';

const KEY_WRAP = 'PBES2-HS512+A256KW';
const ITERATIONS = 250_000;

const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text.normalize('NFC'));

/** Writes a private key as a JWE under `passphrase`. It never replaces a file. */
export async function writeKeyFile(file: string, key: JWK, passphrase: string): Promise<void> {
  const jwe = await new CompactEncrypt(bytesOf(JSON.stringify(key)))
    .setProtectedHeader({ alg: KEY_WRAP, enc: 'A256GCM', cty: 'jwk+json' })
    .setKeyManagementParameters({ p2c: ITERATIONS })
    .encrypt(bytesOf(passphrase));
  await writeFile(file, `${jwe}\n`, { mode: 0o600, flag: 'wx', flush: true });
}

export async function readKeyFile(file: string, passphrase: string): Promise<JWK> {
  const jwe = (await readFile(file, 'utf8')).trim();
  try {
    const options = { keyManagementAlgorithms: [KEY_WRAP], maxPBES2Count: 10 * ITERATIONS };
    const { plaintext } = await compactDecrypt(jwe, bytesOf(passphrase), options);
    return JSON.parse(new TextDecoder().decode(plaintext));
  } catch (error) {
    const why = error instanceof errors.JWEDecryptionFailed ? 'the passphrase is wrong' : messageOf(error);
    throw new ZonegateError('invalid_file', `Cannot open the signing key ${file}: ${why}`);
  }
}
