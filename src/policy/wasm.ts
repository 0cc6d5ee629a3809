import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../util/errors.js';
import { isObject } from '../util/json.js';
import { entryOf } from '../util/maps.js';

// The package's ES module entry leaves this function out.
const { loadPolicySync }: typeof import('@open-policy-agent/opa-wasm') = createRequire(import.meta.url)(
  '@open-policy-agent/opa-wasm',
);
type Instance = ReturnType<typeof loadPolicySync>;

const PAGE_BYTES = 65_536;
const MAX_MEGABYTES = 256;
const MEMORY = { initial: 16, maximum: (MAX_MEGABYTES * 1024 * 1024) / PAGE_BYTES };
const KEPT_MEMORY_BYTES = 32 * 1024 * 1024;

/** Stored bundles call this by name. */
export const FAIL_BUILTIN = 'zonegate.fail';

const OWN_BUILTINS = {
  [FAIL_BUILTIN]: (why: string): never => {
    throw new Error(why);
  },
};

/** All that a module may ask of its host. opa-wasm supplies `sprintf`. */
const HOST_BUILTINS = ['sprintf', FAIL_BUILTIN];

const compiled = new LRUCache<string, WebAssembly.Module>({ max: 8 });
const utf8 = new TextEncoder();

/** OPA's parser gives up at half of a surrogate pair, which `JSON.stringify` writes as an escape. */
function jsonBytes(input: object): ArrayBufferLike {
  const json = JSON.stringify(input);
  const whole = json.includes('\\ud') ? json.replace(/(\\\\)|\\ud.../g, (_, slash) => slash ?? '\ufffd') : json;
  return utf8.encode(whole).buffer;
}

function builtinsNeededBy({ wasmInstance, mem }: Instance): string[] {
  const { exports } = wasmInstance as WebAssembly.Instance;
  const { builtins, opa_json_dump: dump } = exports as Record<string, (address?: number) => number>;
  const address = dump?.(builtins?.());
  const text = Buffer.from(mem.buffer, address);
  return Object.keys(JSON.parse(text.toString('utf8', 0, text.indexOf(0))));
}

function failureOf(thrown: unknown): Error {
  const why = isObject(thrown) ? String(thrown.message) : messageOf(thrown);
  return new Error(why.startsWith('opa_malloc') ? `it needed more than ${MAX_MEGABYTES} MB of memory` : why);
}

/** A module that `opa build` made, with its `data`. */
export class RegoModule {
  readonly #module: WebAssembly.Module;
  #instance: Instance | undefined;

  /** Throws unless `wasm`, which is base64, can run here and has the entrypoint `needed`. */
  constructor(
    wasm: string,
    needed: string,
    private readonly data: object = {},
  ) {
    try {
      const compile = () => new WebAssembly.Module(Buffer.from(wasm, 'base64'));
      this.#module = entryOf<string, WebAssembly.Module>(compiled, wasm, compile);
      this.#instance = this.#instantiate();
    } catch (thrown) {
      throw failureOf(thrown);
    }
    if (!Object.hasOwn(this.#instance.entrypoints, needed)) throw new Error(`it has no entrypoint ${needed}`);
    const lacking = builtinsNeededBy(this.#instance).filter((name) => !HOST_BUILTINS.includes(name));
    if (lacking.length > 0) throw new Error(`it needs built-ins that Wasm lacks: ${lacking.join(', ')}`);
  }

  /** The value of a rule that was built as an entrypoint. Throws an `Error` if the evaluation fails. */
  query(entrypoint: string, input: object): unknown {
    try {
      const instance = this.#instance ?? this.#instantiate();
      // An instance that was cut short is in no known state, so it is kept only after a clean run.
      this.#instance = undefined;
      const [first] = instance.evaluate(jsonBytes(input), entrypoint);
      if (instance.mem.buffer.byteLength <= KEPT_MEMORY_BYTES) this.#instance = instance;
      return first?.result;
    } catch (thrown) {
      throw failureOf(thrown);
    }
  }

  #instantiate(): Instance {
    const instance = loadPolicySync(this.#module, MEMORY, OWN_BUILTINS);
    instance.setData(this.data);
    return instance;
  }
}
