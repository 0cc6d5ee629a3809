import type { Command } from 'commander';
import { calculateJwkThumbprint } from 'jose';
import { publicKeySchema } from '../../signing/claims.js';
import { MINUTE } from '../../time.js';
import { parseYaml } from '../../yaml.js';
import { expiryIn, jsonOption, readText } from '../options.js';
import { note, print, printJson, printList, shortTime } from '../output.js';
import { withSidecar } from '../sidecar.js';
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
  const id = await calculateJwkThumbprint(key);
  note('This key will be able to sign whatever yours can.');
  await withSidecar(async (sidecar) => {
    const signer = await openSigner(sidecar);
    const endorsement = await signer.sign('zonegate-key+jwt', { enroll: id, exp: expiryIn(5 * MINUTE) });
    await sidecar.post('/v1/keys', { key, name, endorsement });
  });
  print(id);
}
