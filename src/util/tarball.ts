import { gunzipSync, gzipSync } from 'node:zlib';
import { loadedOnUse } from './loaded-on-use.js';

const tar = loadedOnUse<typeof import('tar')>('tar');

const BLOCK = 512;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** A .tar.gz of texts by path. The same files give the same bytes. */
export function packTarball(files: Record<string, string>): Buffer {
  const { Header, Pax } = tar();
  const blocks = Object.entries(files).flatMap(([path, text]) => {
    const body = Buffer.from(text);
    const header = new Header({ path, type: 'File', size: body.length, mode: 0o644, mtime: new Date(0) });
    const block = Buffer.alloc(BLOCK);
    const longName = header.encode(block) ? [new Pax({ path, mtime: new Date(0) }).encode()] : [];
    return [...longName, block, body, Buffer.alloc((BLOCK - (body.length % BLOCK)) % BLOCK)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]));
}

/** The texts of a .tar.gz, by path without a leading `/` or `./`. Nothing touches the disk. */
export function unpackTarball(bytes: Uint8Array, maxBytes: number): Map<string, string> {
  const plain = gunzipSync(bytes, { maxOutputLength: maxBytes });
  // The parser would unpack a second layer with no limit.
  if (plain.toString('latin1', 257, 262) !== 'ustar' || isGzip(plain)) throw new Error('it holds no tar archive');
  const entries: { path: string; chunks: Buffer[] }[] = [];
  const parser = new (tar().Parser)({
    strict: true,
    zstd: false,
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      if (entry.type !== 'Directory') entries.push({ path: entry.path.replace(/^\.?\//, ''), chunks });
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  const errors: Error[] = [];
  parser.on('error', (error) => errors.push(error)).end(plain);
  if (errors[0]) throw errors[0];
  const files = new Map(entries.map(({ path, chunks }) => [path, Buffer.concat(chunks).toString()]));
  if (files.size < entries.length) throw new Error('it holds a file twice');
  return files;
}
