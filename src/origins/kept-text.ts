import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Tables } from '../store/tables.js';

type Columns = Pick<Tables['events'], 'text' | 'packed'>;

/** A shorter text is not worth the time. */
const SHORTEST_PACKED = 400;

const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 4, [constants.BROTLI_PARAM_LGWIN]: 17 } };

/** An event's text as the store keeps it. */
export function toKeptText(text: string): Columns {
  return text.length < SHORTEST_PACKED
    ? { text, packed: null }
    : { text: '', packed: brotliCompressSync(text, BROTLI) };
}

/** Null once it is pruned, forgotten or erased. */
export function keptTextOf({ text, packed }: Columns): string | null {
  return packed ? brotliDecompressSync(packed).toString() : text;
}
