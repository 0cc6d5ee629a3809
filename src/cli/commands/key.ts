import { existsSync, renameSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Command } from 'commander';
import { calculateJwkThumbprint } from 'jose';
import { z } from 'zod';
import { writeKeyFile } from '../../auth/key-file.js';
import { type KeyLimits, OWNER } from '../../auth/key-limits.js';
import { generatePrivateKey } from '../../auth/signer.js';
import { requestJson } from '../../client/transport.js';
import { describePerson } from '../../console/wording.js';
import { agentPatternsSchema } from '../../schema/name.js';
import { type PublicKey, publicKeySchema, purposeSchema } from '../../schema/signed.js';
import { parseOrThrow, ZonegateError } from '../../util/errors.js';
import { openHome } from '../../util/home.js';
import { readText } from '../../util/text-file.js';
import { parseYaml } from '../../util/yaml.js';
import { jsonOption, listOf, repeated, withQuery } from '../options.js';
import { inert, note, print, printJson, printList, shortTime } from '../output.js';
import { askPassphrase, confirmAtTerminal } from '../prompts.js';
import { type Sidecar, withSidecar } from '../sidecar.js';
import { endorse, type Keys, openSigner, unlockKey } from '../signer.js';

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
    .option('--agent <name>', 'let it sign only for this agent, or group such as "ann/*" (repeatable)', repeated)
    .option(
      '--only <purpose>',
      'let it sign only grants, approvals, memory or drafts (repeatable); needs --agent',
      repeated,
    )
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
    NAME: ({ name, person }) => (person ? describePerson(person) : name),
    SIGNS: describeLimits,
    ENROLLED: ({ enrolledAt }) => shortTime(enrolledAt),
    REVOKED: ({ revokedAt }) => shortTime(revokedAt),
  });
}

function describeLimits({ owner, agents, purposes, person }: KeyLimits): string {
  return owner ? 'anything' : `${purposes.join(', ')} for ${person ? 'their own agents' : agents.join(', ')}`;
}

const enrollOptionsSchema = z
  .object({ agent: agentPatternsSchema.optional(), only: z.array(purposeSchema).optional() })
  .refine(({ agent, only }) => agent || !only, "--only needs --agent. For every agent, give --agent '*'");

async function enroll(file: string, options: { name?: string; agent?: string[]; only?: string[] }): Promise<void> {
  const key = parseYaml(publicKeySchema, readText(file), file);
  const given = { ...options, only: listOf(options.only) };
  const { agent: agents, only: purposes = OWNER.purposes } = parseOrThrow(
    enrollOptionsSchema,
    given,
    'invalid_request',
  );
  note(
    agents
      ? `This key will be able to sign ${describeLimits({ owner: false, agents, purposes })}.`
      : 'This key will be able to sign whatever yours can. To limit it, add --agent.',
  );
  const limits = agents && { agents, purposes };
  print(
    await withSidecar(async (sidecar) =>
      endorse(sidecar, await openSigner(sidecar), key, options.name ?? file, limits),
    ),
  );
}

async function rotate(): Promise<void> {
  await withSidecar(async (sidecar) => {
    const old = await openSigner(sidecar);
    const { keys } = await sidecar.get<Keys>('/v1/keys');
    if (!keys.some(({ id, owner }) => id === old.keyId && owner)) {
      throw new ZonegateError(
        'forbidden',
        "Only an owner's key can enroll its successor. Ask an owner to enroll a new key",
      );
    }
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
