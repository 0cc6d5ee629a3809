import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, vi } from 'vitest';
import { startDelivery } from '../../src/review/delivery/deliver.js';
import { sql } from './support.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });

/** A service on loopback. It answers with its `status`, `headers` and `answer`, and keeps what it has taken and refused. */
export async function startService() {
  const service = { status: 200, headers: {}, answer: '', taken: [], refused: [] };
  const server = createServer(async (request, response) => {
    const { headers, url } = request;
    const bytes = await buffer(request);
    const body = String(headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes);
    service[service.status === 200 ? 'taken' : 'refused'].push({ headers, url, body, ...JSON.parse(body) });
    response.writeHead(service.status, service.headers).end(service.answer);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(service, { url: `http://127.0.0.1:${server.address().port}/` });
}

/** Resolves once the receiver has its place in the log, with a function that stops the delivery. */
export async function deliverTo(receiver, sidecar) {
  const stop = startDelivery(sidecar.app, sidecar.settings.log, receiver);
  onTestFinished(stop);
  const cursors = (db) => db.selectFrom('cursors').select('seq').where('reader', '=', receiver.name);
  await eventually(async () => expect(await sql(sidecar, cursors)).not.toEqual([]));
  return stop;
}

export const queued = (sidecar) => sql(sidecar, (db) => db.selectFrom('deliveries').selectAll());
