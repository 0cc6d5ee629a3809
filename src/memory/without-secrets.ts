import type { RecordInfo } from '../schema/memory-record.js';
import { REDACTED, redactText, secretsIn } from '../targets/redact/redact.js';

/** Memory keeps a note as it was written. Whoever only reviews it sees it like any other text. */
export function withoutSecrets(record: RecordInfo): RecordInfo {
  const { text, key, source, sources, destinations } = record;
  const secrets = secretsIn(text).map((secret) => secret.toLowerCase());
  const isSecret = (value: string): boolean =>
    secrets.some((secret) => secret.includes(value.toLowerCase().replace(/^https?:\/\/|\/$/g, '')));
  return {
    ...record,
    text: redactText(text),
    key: key && redactText(key),
    source: redactText(source),
    sources: sources.map(redactText),
    destinations: destinations.map(({ kind, value }) => ({
      kind,
      value: kind !== 'words' && isSecret(value) ? REDACTED : redactText(value),
    })),
  };
}
