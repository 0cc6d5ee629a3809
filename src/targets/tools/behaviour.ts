import type { PolicyInput } from '../../schema/policy-input.js';
import { connectingTool } from '../../schema/sandbox.js';
import type { JsonObject } from '../../util/json.js';
import { kindFromName, wordsOfName } from '../guess.js';
import { type Behaviour, type Declarations, MATCHING, type Tool } from './declarations.js';
import { findPackTool } from './packs.js';
import { select } from './selectors.js';
import { flatArguments } from './wrappers.js';

const UNDECLARED: Behaviour = { effect: 'send' };
const CONNECTION: Behaviour = { effect: 'send', request: [], params: { url: { kind: 'url' } } };

export function isUndeclared(behaviour: Behaviour): boolean {
  return behaviour === UNDECLARED;
}

/** Whether a tool deletes things that the user must pick out, with these arguments or with others. */
export function canDelete({ deletes, when }: Tool): boolean {
  if (deletes || !when) return deletes !== undefined;
  return Object.values(when).some((cases) => Object.values(cases).some((each) => each.deletes));
}

const WRITES_FILE = /\b(?:write|save|create|edit|update|append|put) (?:\w+ )?files?$|\b(?:write|save)$/;

/** Whether a tool's prose is a file's content. The model can add a `path` to any call, so that alone does not tell. */
export function writesFile(behaviour: Behaviour, name: string, args: JsonObject): boolean {
  const { effect, params = {} } = behaviour;
  return isUndeclared(behaviour)
    ? WRITES_FILE.test(wordsOfName(name).join(' ')) && Object.keys(args).some((key) => kindFromName(key) === 'path')
    : effect === 'write' && Object.values(params).some(({ kind }) => kind === 'path');
}

/** What a tool does when it is called with `args`. A declaration of its very name comes before a pack's. */
export function behaviourOf(declarations: Declarations, name: string, args: JsonObject): Behaviour {
  return resolveTool(declarations, name, args).behaviour;
}

/** As `behaviourOf`, with the pack that has the tool. */
export function resolveTool(
  declarations: Declarations,
  name: string,
  args: JsonObject,
): { behaviour: Behaviour; pack: PolicyInput['call']['pack'] } {
  const { tools } = declarations;
  const found = findPackTool(declarations, name, args);
  return {
    behaviour: caseOf(Object.hasOwn(tools, name) ? tools[name] : found?.tool, name, args),
    pack: found && { name: found.pack, tool: found.name },
  };
}

function caseFor<Case>(value: string, cases: Record<string, Case>): Case | undefined {
  const fits = (key: string): boolean =>
    key.startsWith(MATCHING) ? new RegExp(key.slice(MATCHING.length), 'u').test(value) : key === value;
  const key = Object.keys(cases).find(fits);
  return key === undefined ? undefined : cases[key];
}

function caseOf(tool: Tool | undefined, name: string, args: JsonObject): Behaviour {
  if (!tool?.when) return tool ?? (connectingTool(name) ? CONNECTION : UNDECLARED);
  const flat = flatArguments(args, tool.within);
  let behaviour: Behaviour = tool;
  for (const [param, cases] of Object.entries(tool.when)) {
    const [name = param, decoder] = param.split('.@');
    const chosen = (decoder ? select(flat, param) : [flat[param]])
      .map((value) => (typeof value === 'object' ? undefined : caseFor(String(value), cases)))
      .find(Boolean);
    behaviour = {
      ...behaviour,
      ...chosen,
      params: { [name]: { kind: 'data' }, ...behaviour.params, ...chosen?.params },
    };
  }
  return behaviour;
}
