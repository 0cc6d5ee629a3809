import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { generatePrivateKey, signerOf } from '../../dist/auth/signer.js';
import { requestJson } from '../../dist/client/transport.js';
import { openApp } from '../../dist/server/app.js';
import { Agents } from '../../dist/util/agents.js';
import { openHome } from '../../dist/util/home.js';
import { scratch, startServer } from './processes.js';
import { checks, events, grants } from './workload.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

export const requests = checks(2048);

/** A store with the workload's grants and events. `fill` may add more. */
export async function prepareStore(name, { databaseUrl, fill } = {}) {
  const home = openHome(join(scratch, name));
  const app = await openApp({ home, databaseUrl });
  const signer = await signerOf(await generatePrivateKey(), app.verifier.audience);
  await app.keyring.enroll(signer.publicKey, 'bench');
  const exp = Math.floor(Date.now() / 1000) + 86_400;
  const grant = async (terms) =>
    app.grants.submit(await signer.sign('zonegate-grant+jwt', { sub: 'default', exp, ...terms }), Agents.all);
  for (const terms of grants) await grant(terms);
  for (const event of events) await app.events.report({ agent: 'default', session: event.session }, event);
  await fill?.(app, grant, signer);
  const { token } = await app.tokens.create({ scope: 'host' });
  await app.auditIndex.catchUp(Agents.all);
  await app.close();
  return { home, databaseUrl, token };
}

/** `zonegate serve` with default settings, but for a quiet log. */
export async function startZonegate({ home, databaseUrl = '', token }) {
  const env = { ZONEGATE_HOME: home.folder, ZONEGATE_DATABASE_URL: databaseUrl, ZONEGATE_LOG_LEVEL: 'warn' };
  const server = await startServer(process.execPath, (port) => [MAIN, 'serve', '--port', port], {
    readyPath: '/readyz',
    env,
  });
  const endpoint = { url: server.url, token, timeout: 120_000 };
  return {
    ...server,
    token,
    path: '/v1/check',
    bodies: requests.map((request) => JSON.stringify(request)),
    // A query first brings the audit log's search index up to date.
    finishWork: () => requestJson(endpoint, 'GET', '/v1/decisions?limit=1'),
    get: (path) => requestJson(endpoint, 'GET', path),
    post: (path, body) => requestJson(endpoint, 'POST', path, body),
  };
}
