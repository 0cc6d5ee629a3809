import { isObject, type JsonObject, parsedOrSame } from '../../util/json.js';

/** Content blocks without the base64 of images, audio and blobs, in which no destination can be read. */
export function withoutMedia(blocks: unknown): unknown {
  if (Array.isArray(blocks)) return blocks.map(withoutMedia);
  if (!isObject(blocks)) return blocks;
  const isMedia = (key: string): boolean =>
    (key === 'data' || key === 'blob') && /^(?:image|audio|video)\//.test(String(blocks.mimeType));
  return Object.fromEntries(
    Object.entries(blocks).flatMap(([key, value]) => (isMedia(key) ? [] : [[key, withoutMedia(value)]])),
  );
}

/** What the model sees of a result in the style of MCP. A lone block of JSON text counts as its structured content. */
export function viewOfResult({ content, structuredContent }: JsonObject): JsonObject {
  const [only, ...more] = Array.isArray(content) ? content : [];
  const parsed = more.length === 0 && typeof only?.text === 'string' ? parsedOrSame(only.text) : undefined;
  const structured = structuredContent ?? (typeof parsed === 'object' ? parsed : undefined);
  return { content: withoutMedia(content), structuredContent: withoutMedia(structured) };
}
