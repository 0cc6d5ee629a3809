import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pino } from 'pino';
import supertest from 'supertest';
import { onTestFinished } from 'vitest';
import { generatePrivateKey, signerOf } from '../../src/auth/signer.js';
import { defaultBundle } from '../../src/policy/bundle.js';
import { startServer } from '../../src/server/server.js';
import { declarationsSchema, mergeDeclarations } from '../../src/targets/tools/declarations.js';
import { Agents } from '../../src/util/agents.js';
import { openHome } from '../../src/util/home.js';
import { scratchDatabase } from './database.js';
import { scratchFolder } from './scratch.js';

export const TOOLS = {
  post_message: { effect: 'send', params: { channel: 'channel', text: 'text' } },
  fetch_page: { effect: 'read', params: { url: 'url' } },
  read_file: { effect: 'read', params: { path: 'path' } },
  write_file: { effect: 'write', params: { path: 'path', content: 'text' } },
  search_contacts: {
    effect: 'read',
    params: { query: 'text' },
    returns: { email: { kind: 'email', origin: 'trusted' } },
  },
};

/** The default bundle with more tools declared, and with `config` changed. */
export function bundleWith(tools = TOOLS, config = {}) {
  const bundle = defaultBundle();
  const declarations = mergeDeclarations(bundle.declarations, declarationsSchema.parse({ tools }));
  return { ...bundle, declarations, config: { ...bundle.config, ...config } };
}

/**
 * A real sidecar on a free port, with an enrolled key and a host token, for the current test.
 * Pass `{ replicaOf }` for a second one on the same store. Other options go to `startServer`.
 */
export async function startSidecar({ replicaOf, ...options } = {}) {
  const folder = replicaOf?.folder ?? scratchFolder();
  const workspace = join(folder, 'work');
  mkdirSync(workspace, { recursive: true });
  const time = replicaOf?.time ?? { offset: 0 };
  const clock = () => Date.now() + time.offset;
  const logged = [];
  const settings = {
    home: openHome(join(folder, 'home')),
    databaseUrl: replicaOf ? replicaOf.settings.databaseUrl : await scratchDatabase(),
    log: pino({ level: 'debug' }, { write: (line) => logged.push(line) }),
    bundle: bundleWith(),
    clock,
    ...options,
  };
  let server = await startServer(settings);
  onTestFinished(() => server.close());

  const signer = replicaOf?.signer ?? (await signerOf(await generatePrivateKey(), server.app.verifier.audience, clock));
  await server.app.keyring.enroll(signer.publicKey, 'test');
  const token = replicaOf?.token ?? (await server.app.tokens.create({ scope: 'host' })).token;

  const as = (bearer) => supertest.agent(server.url).auth(bearer, { type: 'bearer' });
  const signGrant = (terms) =>
    signer.sign('zonegate-grant+jwt', { sub: 'default', exp: Math.floor(clock() / 1000) + 3600, ...terms });

  return {
    folder,
    workspace,
    settings,
    signer,
    token,
    logged,
    /** Move the sidecar's clock with `time.offset += milliseconds`. */
    time,
    as,
    signGrant,
    get app() {
      return server.app;
    },
    get url() {
      return server.url;
    },
    get host() {
      return as(token);
    },
    get admin() {
      return as(server.localToken);
    },
    async restart() {
      await server.close();
      server = await startServer(settings);
    },
    async grant(terms) {
      return server.app.grants.submit(await signGrant(terms), Agents.all);
    },
    async report(event) {
      return (
        await this.host
          .post('/v1/events')
          .send({ session: 'main', ...event })
          .expect(200)
      ).body;
    },
    async check(tool, args, more) {
      return (
        await this.host
          .post('/v1/check')
          .send({ session: 'main', tool, args, ...more })
          .expect(200)
      ).body;
    },
  };
}

export function codesOf(answer) {
  return answer.reasons.map(({ code }) => code);
}
