import { existsSync, renameSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Command } from 'commander';
import { calculateJwkThumbprint } from 'jose';
import { writeKeyFile } from '../../auth/key-file.js';
import { generatePrivateKey, type Signer } from '../../auth/signer.js';
import { requestJson } from '../../client/transport.js';
import { type PublicKey, publicKeySchema } from '../../schema/signed.js';
import { ZonegateError } from '../../util/errors.js';
import { openHome } from '../../util/home.js';
import { readText } from '../../util/text-file.js';
import { MINUTE } from '../../util/time.js';
import { parseYaml } from '../../util/yaml.js';
import { expiryIn, jsonOption, withQuery } from '../options.js';
import { inert, note, print, printJson, printList, shortTime } from '../output.js';
import { askPassphrase, confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { type Keys, openSigner, unlockKey } from '../signer.js';

export function register(program: Command): void {
  const key = program.command('key').description('manage the keys that sign grants, records and policy');
  key.command('list').description('list the enrolled public keys').addOption(jsonOption()).action(list);
  key
    .command('public')
    .description('print your public key as a JWK, making the key if need be')
    .action(async () => printJson(publicKeySchema.parse(await unlockKey())));
  key
    .command('enroll <file>')
    .description("enroll another public key, on your key's signature")
    .option('--name <text>', 'a label for the list')
    .action(enroll);
  key
    .command('rotate')
    .description('replace your key with a new one; what the old one signed stays in force')
    .action(rotate);
  key
    .command('revoke <id>')
    .description('revoke a key, the keys that it enrolled, and every grant and record that they signed')
    // An id may begin with a dash.
    .allowUnknownOption()
    .action((id: string) => withSidecar((sidecar) => revoke(sidecar, id)));
  key
    .command('recover')
    .description('enroll a new key straight in the store, when yours or its passphrase is lost')
    .action(recover);
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const { keys } = await withSidecar((sidecar) => sidecar.get<Keys>('/v1/keys'));
  printList(keys, json, 'No keys. Yours is made when you first sign something.', {
    ID: ({ id }) => id,
    NAME: ({ name }) => name,
    ENROLLED: ({ enrolledAt }) => shortTime(enrolledAt),
    REVOKED: ({ revokedAt }) => shortTime(revokedAt),
  });
}

async function enroll(file: string, { name = file }: { name?: string }): Promise<void> {
  const key = parseYaml(publicKeySchema, readText(file), file);
  note('This key will be able to sign whatever yours can.');
  print(await withSidecar(async (sidecar) => endorse(sidecar, await openSigner(sidecar), key, name)));
}

async function endorse(sidecar: Sidecar, signer: Signer, key: PublicKey, name: string): Promise<string> {
  const id = await calculateJwkThumbprint(key);
  const endorsement = await signer.sign('zonegate-key+jwt', { enroll: id, exp: expiryIn(5 * MINUTE) });
  await sidecar.post('/v1/keys', { key, name, endorsement });
  return id;
}

async function rotate(): Promise<void> {
  await withSidecar(async (sidecar) => {
    const old = await openSigner(sidecar);
    await replaceKey((key) => endorse(sidecar, old, key, hostname()));
    await requestJson(sidecar.endpoint, 'DELETE', `/v1/keys/${old.keyId}?keepSigned=true`);
  });
}

async function revoke(sidecar: Sidecar, id: string): Promise<void> {
  const { keys } = await sidecar.get<Keys>('/v1/keys');
  // A key that was rotated enrolled its successor, which stays if it is the one in this home.
  const wasRotated = keys.some((key) => key.id === id && key.revokedAt) && keys.some((key) => key.enrolledBy === id);
  const keep =
    wasRotated && existsSync(openHome().keyFile) ? await calculateJwkThumbprint(await unlockKey()) : undefined;
  await requestJson(sidecar.endpoint, 'DELETE', withQuery(`/v1/keys/${encodeURIComponent(id)}`, { keep }));

  note(`Revoked key ${id}. A policy that it signed stays active until you push another.`);
  const wereLive = new Set(keys.flatMap((key) => (key.revokedAt || key.id === id ? [] : key.id)));
  for (const key of (await sidecar.get<Keys>('/v1/keys')).keys) {
    if (key.revokedAt && wereLive.has(key.id))
      note(`Revoked key ${key.id} (${inert(key.name)}), which it had enrolled.`);
  }
}

async function recover(): Promise<void> {
  if (!process.stdin.isTTY) throw new ZonegateError('forbidden', 'Recovery is for a person at a terminal');
  const { openApp } = await import('../../server/app.js');
  await confirmAtTerminal('This enrolls a key that no other key has endorsed, and records that it did. Go on?');
  const app = await openApp({ home: openHome(), databaseUrl: process.env.ZONEGATE_DATABASE_URL || undefined });
  await replaceKey((key) => app.keyring.recover(key, hostname())).finally(app.close);
  note('That is your new key. Find the lost one in "zonegate key list", and run "zonegate key revoke ID".');
  note('Revoking also ends the grants and records that it signed, so sign again those that you need.');
}

/** The new key is on disk before it is enrolled, and the old file is kept, so no step can lose a key. */
async function replaceKey(admit: (key: PublicKey) => Promise<string>): Promise<void> {
  const { keyFile } = openHome();
  const suffix = Date.now();
  const key = await generatePrivateKey();
  await writeKeyFile(`${keyFile}.new-${suffix}`, key, await askPassphrase(true));
  const id = await admit(publicKeySchema.parse(key));
  if (existsSync(keyFile)) renameSync(keyFile, `${keyFile}.old-${suffix}`);
  renameSync(`${keyFile}.new-${suffix}`, keyFile);
  print(id);
}
