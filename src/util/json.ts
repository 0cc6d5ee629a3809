export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((child) => isDeeperThan(child, depth - 1));
}

/** Whether the JSON of `value` would be longer than about `chars`. It looks no further than that. */
export function isLongerThan(value: unknown, chars: number): boolean {
  const stack = [value];
  for (let left = chars; stack.length > 0; ) {
    const next = stack.pop();
    left -= typeof next === 'string' ? next.length + 2 : 4;
    if (left < 0) return true;
    if (typeof next !== 'object' || next === null) continue;
    if (Array.isArray(next)) for (const item of next.slice(0, left)) stack.push(item);
    else for (const key in next) stack.push(key, (next as JsonObject)[key]);
  }
  return false;
}

/** Every key, string and number in `root`, in order and at any depth. */
export function* stringsIn(root: unknown): Generator<string> {
  const stack = [root];
  while (stack.length > 0) {
    const value = stack.pop();
    if (typeof value === 'string' || typeof value === 'number') yield String(value);
    else if (typeof value === 'object' && value !== null) {
      const children = Array.isArray(value) ? value : Object.entries(value).flat();
      for (let index = children.length - 1; index >= 0; index--) stack.push(children[index]);
    }
  }
}

/** JSON with sorted keys, so that equal values hash alike. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? 'null';
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join(',')}}`;
}

/** `{ ...base, ...more }` for the check's path, where Node 20 takes many times as long over a spread. */
export function extended<Base extends object, More extends object>(base: Base, more: More): Base & More {
  return Object.assign({}, base, more);
}

const quotesIn = (json: string): number => json.replace(/\\./g, '').split('"').length;

/**
 * The value of text that is a JSON object or list, so that a declaration's selectors reach its fields.
 * Text with a repeated key stays as it is: parsers differ on which value counts, and the other would go unseen.
 */
export function parsedOrSame(text: string): unknown {
  try {
    const value: unknown = /^\s*[[{]/.test(text) ? JSON.parse(text) : text;
    return value === text || quotesIn(text) === quotesIn(JSON.stringify(value)) ? value : text;
  } catch {
    return text;
  }
}
