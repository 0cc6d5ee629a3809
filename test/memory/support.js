import { destinationsIn } from '../../src/memory/destinations.js';
import { RECORD_TYPE } from '../../src/schema/memory-record.js';
import { NO_SYMLINKS } from '../../src/targets/kinds/path.js';
import { Agents } from '../../src/util/agents.js';
import { startSidecar } from '../support/sidecar.js';

/** A sidecar, and short ways to use its memory over HTTP. */
export async function startMemory(options) {
  const sidecar = await startSidecar(options);
  const post = async (path, body, status = 200) =>
    (await sidecar.host.post(`/v1/memory${path}`).send(body).expect(status)).body;
  const remember = (text, more) => post('', { session: 'main', text, ...more }, 201);
  const recall = (query, more) => post('/recall', { session: 'reader', role: 'assistant', query, ...more });
  const signRecord = (text, more) =>
    sidecar.signer.sign(RECORD_TYPE, {
      sub: 'default',
      text,
      destinations: destinationsIn(text, NO_SYMLINKS),
      ...more,
    });
  return {
    sidecar,
    post,
    remember,
    recall,
    signRecord,
    texts: async (query, more) => (await recall(query, more)).items.map(({ text }) => text),
    get: async (path) => (await sidecar.host.get(`/v1/memory${path}`).expect(200)).body,
    promote: (id, more) => post(`/${id}/promote`, { session: 'gate', ...more }),
    trust: async (text, more) => post('/signed', { record: await signRecord(text, more) }, 201),
    revoke: async (id) => (await sidecar.host.delete(`/v1/memory/${id}`).expect(200)).body,
    /** A note of what a source said, from a session that read nothing else. */
    async observe(source, text, more) {
      const session = `reading ${encodeURI(source)}`;
      await sidecar.report({ session, type: 'content', source, text });
      return remember(text, { session, ...more });
    },
    /** The origins that a check in a new session finds for an address. */
    async originsOf(to) {
      const { id } = await sidecar.check('send_email', { to }, { session: crypto.randomUUID() });
      return (await sidecar.app.audit.decision(id, Agents.all)).targets[0].origins;
    },
  };
}
