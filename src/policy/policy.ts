import type { Declarations } from '../tools/declarations.js';
import type { Bundle } from './bundle.js';
import type { Config } from './config.js';
import { Engine } from './engine.js';
import type { PolicyInput } from './input.js';
import { localTimeIn } from './local-time.js';
import { dataOf, type Site } from './site.js';

/** A bundle, ready to decide. */
export interface Policy {
  /** 0 for the bundle that ships with Zonegate. */
  version: number;
  revision: string;
  config: Config;
  declarations: Declarations;
  engine: Engine;
  timeAt(now: number): PolicyInput['time'];
}

let compiled: { wasm: string; module: WebAssembly.Module } | undefined;

export function loadPolicy(bundle: Bundle, version: number, site: Site): Policy {
  const { revision, config, declarations, rules, wasm } = bundle;
  if (compiled?.wasm !== wasm) compiled = { wasm, module: new WebAssembly.Module(Buffer.from(wasm, 'base64')) };
  const engine = new Engine(compiled.module, dataOf(config, site), Object.keys(rules).length > 0);
  return { version, revision, config, declarations, engine, timeAt: localTimeIn(config.timezone) };
}
