import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { z } from 'zod';
import { type AuditRow, auditRowsOf } from '../../log/read.js';
import { ZonegateError } from '../../util/errors.js';
import { plainHttpUrl } from '../../util/http-url.js';
import { logsRequestOf } from './otlp-records.js';
import type { Message, Receiver } from './receiver.js';

const LOGS_PATH = '/v1/logs';
/** Far below what collectors and proxies take in one request. */
const CHARS_A_BATCH = 256 * 1024;

const partialSuccessSchema = z.object({
  partialSuccess: z.object({ rejectedLogRecords: z.coerce.number().default(0), errorMessage: z.string().default('') }),
});

/** An OpenTelemetry collector, over OTLP/HTTP. `headers` has the form of `OTEL_EXPORTER_OTLP_HEADERS`. */
export function otlpReceiver(url: string, headers = ''): Receiver {
  const endpoint = new URL(plainHttpUrl(url, 'The collector needs an http or https URL with no user name or password'));
  const path = endpoint.pathname.replace(/\/$/, '');
  endpoint.pathname = path.endsWith(LOGS_PATH) ? path : path + LOGS_PATH;
  const sent = { ...parseHeaders(headers), 'content-encoding': 'gzip' };
  return {
    name: 'otlp',
    url: endpoint.href,
    getsWholeLog: true,
    atOnce: 4,
    pace: 1,
    messagesIn: batchesOf,
    async postOf({ payload }, { store }) {
      const request = logsRequestOf(await auditRowsOf(store, JSON.parse(payload)));
      return { headers: sent, body: await promisify(gzip)(JSON.stringify(request), { level: 1 }) };
    },
    async inspect(response, log) {
      const { data } = partialSuccessSchema.safeParse(await response.json().catch(() => undefined));
      const { rejectedLogRecords: rejected, errorMessage: why } = data?.partialSuccess ?? {};
      if (rejected) log.error({ rejected, why }, 'the collector has dropped records, which OTLP does not send again');
      else if (why) log.warn({ why }, 'the collector has a warning');
    },
  };
}

/** A batch holds only the ids of its records, so that the log is not stored twice. */
function batchesOf(rows: AuditRow[]): Message[] {
  const batches: { ids: string[]; chars: number }[] = [];
  for (const { id, record } of rows) {
    const last = batches.at(-1);
    if (last && last.chars + record.length <= CHARS_A_BATCH) {
      last.ids.push(id);
      last.chars += record.length;
    } else batches.push({ ids: [id], chars: record.length });
  }
  return batches.map(({ ids }) => ({ id: ids[0] as string, payload: JSON.stringify(ids) }));
}

function parseHeaders(list: string): Record<string, string> {
  const headers = new Headers();
  for (const [index, entry] of list.split(',').entries()) {
    if (entry.trim() === '') continue;
    const [, name = '', value = ''] = /^(.*?)=(.*)$/.exec(entry.trim()) ?? [];
    try {
      headers.set(name.trim(), decodeURIComponent(value));
    } catch {
      // The cause would quote the secret.
      const why = `Entry ${index + 1} of $ZONEGATE_OTLP_HEADERS is not name=value, with the value percent-encoded`;
      throw new ZonegateError('invalid_request', why);
    }
  }
  return Object.fromEntries(headers);
}
