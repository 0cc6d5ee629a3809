/** That a value was read. */
export interface Entry {
  digest: number;
  /** The number of its source's first reading, or 0 for a plain word. */
  source: number;
  /** The number of the first reading that held it. */
  reading: number;
  /** The last day on which it was read. */
  day: number;
}

/** The fields of many entries in a row, in the order of digest and source. As objects they would cost more than the scan. */
export type Entries = Float64Array;

const [DIGEST, SOURCE, READING, DAY, FIELDS] = [0, 1, 2, 3, 4];

export const NO_ENTRIES: Entries = new Float64Array();

export const countOf = (entries: Entries): number => entries.length / FIELDS;

const at = (numbers: ArrayLike<number>, index: number): number => numbers[index] as number;

/** @param digests In order, with no repeats. */
export function entriesOf(digests: Float64Array, { source, reading, day }: Omit<Entry, 'digest'>): Entries {
  const entries = new Float64Array(digests.length * FIELDS);
  for (let index = 0, start = 0; index < digests.length; index++, start += FIELDS) {
    entries[start + DIGEST] = at(digests, index);
    entries[start + SOURCE] = source;
    entries[start + READING] = reading;
    entries[start + DAY] = day;
  }
  return entries;
}

/** Entries of the same digest and source become one. */
export function merged(lists: Entries[]): Entries {
  if (lists.length <= 1) return lists[0] ?? NO_ENTRIES;
  const half = lists.length >> 1;
  const [a, b] = [merged(lists.slice(0, half)), merged(lists.slice(half))];
  const both = new Float64Array(a.length + b.length);
  let [inA, inB, end] = [0, 0, 0];
  for (; inA < a.length && inB < b.length; end += FIELDS) {
    const order = at(a, inA + DIGEST) - at(b, inB + DIGEST) || at(a, inA + SOURCE) - at(b, inB + SOURCE);
    const first = order <= 0 ? a : b;
    const start = order <= 0 ? inA : inB;
    for (let field = 0; field < FIELDS; field++) both[end + field] = at(first, start + field);
    if (order === 0) {
      both[end + READING] = Math.min(at(a, inA + READING), at(b, inB + READING));
      both[end + DAY] = Math.max(at(a, inA + DAY), at(b, inB + DAY));
    }
    if (order <= 0) inA += FIELDS;
    if (order >= 0) inB += FIELDS;
  }
  const rest = inA < a.length ? a.subarray(inA) : b.subarray(inB);
  both.set(rest, end);
  return both.subarray(0, end + rest.length);
}

export function without(entries: Entries, isDropped: (entry: Entry) => boolean): Entries {
  const kept = new Float64Array(entries.length);
  let end = 0;
  for (let start = 0; start < entries.length; start += FIELDS) {
    if (isDropped(entryFrom((field) => at(entries, start + field)))) continue;
    for (let field = 0; field < FIELDS; field++) kept[end++] = at(entries, start + field);
  }
  return kept.subarray(0, end);
}

/** `entries` in runs whose digests give the same number when divided by `span`, each with that number. */
export function* splitBy(entries: Entries, span: number): Generator<[number, Entries]> {
  for (let start = 0, end = 0; start < entries.length; start = end) {
    const part = Math.floor(at(entries, start + DIGEST) / span);
    while (end < entries.length && at(entries, end + DIGEST) < (part + 1) * span) end += FIELDS;
    yield [part, entries.subarray(start, end)];
  }
}

function entryFrom(fieldOf: (field: number) => number): Entry {
  return { digest: fieldOf(DIGEST), source: fieldOf(SOURCE), reading: fieldOf(READING), day: fieldOf(DAY) };
}

/** For each field: its least value as a double, and its width in bytes. */
const FIELD_HEADER = 9;
const HEADER = FIELDS * FIELD_HEADER;
/** A field is read and written as two 32-bit words, which may reach past the last entry. */
const PADDING = 8;
const WORD = 2 ** 32;

/**
 * Entries as they are stored, which can be searched as they are. Each field takes only the bytes that its spread needs, which
 * makes about eight for an entry. It is a stored format.
 */
export class Block {
  readonly count: number;
  readonly #view: DataView;
  readonly #fields: { least: number; width: number; offset: number }[] = [];
  readonly #stride: number = 0;
  /** A bit for each ending that a digest has. Most searches find nothing, and one bit then tells so. */
  #endings: Int32Array | undefined;

  constructor(readonly bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    for (let start = 0; start < HEADER; start += FIELD_HEADER) {
      const width = this.#view.getUint8(start + 8);
      this.#fields.push({ least: this.#view.getFloat64(start, true), width, offset: HEADER + this.#stride });
      this.#stride += width;
    }
    this.count = (bytes.length - HEADER - PADDING) / this.#stride;
  }

  static of(entries: Entries): Block {
    const fields = [DIGEST, SOURCE, READING, DAY].map((field) => {
      let [least, most] = [entries[field] ?? 0, entries[field] ?? 0];
      for (let index = field; index < entries.length; index += FIELDS) {
        least = Math.min(least, at(entries, index));
        most = Math.max(most, at(entries, index));
      }
      let width = field === DIGEST ? 1 : 0;
      while (most - least >= 256 ** width) width++;
      return { least, width };
    });
    const stride = fields.reduce((sum, { width }) => sum + width, 0);
    const view = new DataView(new ArrayBuffer(HEADER + countOf(entries) * stride + PADDING));
    for (const [field, { least, width }] of fields.entries()) {
      view.setFloat64(field * FIELD_HEADER, least, true);
      view.setUint8(field * FIELD_HEADER + 8, width);
    }
    for (let index = 0, position = HEADER; index < entries.length; index++) {
      const { least, width } = fields[index % FIELDS] as (typeof fields)[number];
      const value = at(entries, index) - least;
      view.setUint32(position, value, true);
      if (width > 4) view.setUint32(position + 4, value / WORD, true);
      position += width;
    }
    return new Block(new Uint8Array(view.buffer));
  }

  /** No entry was last read before this day. */
  get oldestDay(): number {
    return this.#fields[DAY]?.least ?? 0;
  }

  entries(): Entries {
    const entries = new Float64Array(this.count * FIELDS);
    for (let index = 0; index < this.count; index++)
      for (let field = 0; field < FIELDS; field++) entries[index * FIELDS + field] = this.#valueOf(index, field);
    return entries;
  }

  /** Adds to `found` the entries of a digest that were read on the day `since` or later, `most` at most. */
  find(digest: number, since: number, most: number, found: Entry[]): void {
    this.#endings ??= this.#findEndings();
    if (!(at(this.#endings, (digest >>> 5) & (this.#endings.length - 1)) & (1 << digest))) return;
    let low = 0;
    for (let high = this.count; low < high; ) {
      const middle = (low + high) >>> 1;
      if (this.#valueOf(middle, DIGEST) < digest) low = middle + 1;
      else high = middle;
    }
    const end = found.length + most;
    for (let index = low; index < this.count && found.length < end && this.#valueOf(index, DIGEST) === digest; index++)
      if (this.#valueOf(index, DAY) >= since) found.push(entryFrom((field) => this.#valueOf(index, field)));
  }

  #findEndings(): Int32Array {
    const endings = new Int32Array(2 ** Math.ceil(Math.log2(this.count / 2 + 1)));
    for (let index = 0; index < this.count; index++) {
      const digest = this.#valueOf(index, DIGEST);
      const word = (digest >>> 5) & (endings.length - 1);
      endings[word] = at(endings, word) | (1 << digest);
    }
    return endings;
  }

  #valueOf(index: number, field: number): number {
    const { least, width, offset } = this.#fields[field] as { least: number; width: number; offset: number };
    const position = offset + index * this.#stride;
    const low = this.#view.getUint32(position, true);
    if (width < 4) return least + (low & ((1 << (8 * width)) - 1));
    return least + low + (this.#view.getUint32(position + 4, true) & ((1 << (8 * (width - 4))) - 1)) * WORD;
  }
}
