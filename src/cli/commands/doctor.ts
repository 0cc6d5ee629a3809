import type { Command } from 'commander';
import { requestJson } from '../../client/transport.js';
import type { Decision } from '../../schema/decision.js';
import { agentsOfGrantInfo, type GrantInfo } from '../../schema/grant.js';
import type { CheckIn } from '../../server/check-ins.js';
import { trimEnd } from '../../targets/kinds/text.js';
import { nameInPack } from '../../targets/tools/packs.js';
import { messageOf } from '../../util/errors.js';
import { openHome } from '../../util/home.js';
import { canonicalJson } from '../../util/json.js';
import { quoted } from '../../util/quote.js';
import { DAY, SECOND, toIso } from '../../util/time.js';
import type { Host } from '../hosts/host.js';
import { HOSTS, type Install, installFile, problemsOf, readInstall } from '../hosts/installs.js';
import { readSettings } from '../hosts/settings-file.js';
import { wantsSandbox, whyUnconfined } from '../hosts/switches.js';
import { duration, jsonOption, withQuery } from '../options.js';
import { inert, print, printJson, shortTime, tabulate } from '../output.js';
import { type Sidecar, withSidecar } from '../sidecar.js';

interface Finding {
  ok: boolean;
  subject: string;
  detail: string;
}

const good = (subject: string, detail: string): Finding => ({ ok: true, subject, detail });
const bad = (subject: string, detail: string): Finding => ({ ok: false, subject, detail });

export function register(program: Command): void {
  program
    .command('doctor')
    .description('tell whether each guard is set up and has really checked in')
    .option('--within <duration>', 'count only prompts and calls this recent, as in 10m', duration)
    .addOption(jsonOption())
    .action(async ({ within, json }: { within?: number; json?: boolean }) => {
      const findings = await withSidecar((sidecar) => examine(sidecar, within));
      if (json) printJson(findings);
      else print(tabulate(findings.map(({ ok, subject, detail }) => [ok ? 'ok' : 'FAIL', subject, detail])));
      if (findings.some(({ ok }) => !ok)) process.exitCode = 1;
    });
}

async function examine(sidecar: Sidecar, within = Number.POSITIVE_INFINITY): Promise<Finding[]> {
  const { checkIns: all } = await sidecar.get<{ checkIns: CheckIn[] }>('/v1/guards');
  const checkIns = all.filter(({ stage, at }) => stage === 'start' || Date.now() - Date.parse(at) <= within);
  const { grants } = await sidecar.get<{ grants: GrantInfo[] }>('/v1/grants');
  const findings = [
    sidecar.running
      ? good('sidecar', `It runs at ${sidecar.endpoint.url}.`)
      : bad('sidecar', 'It is not running, so every guard refuses. Run: zonegate serve'),
  ];

  const covered = new Set<CheckIn>();
  const agents = new Set(checkIns.map(({ agent }) => agent));
  for (const [name, host] of Object.entries(HOSTS)) {
    const connection = installFile(openHome(), name);
    const install = readInstall(connection);
    if (!install || install.undone) continue;
    agents.add(install.agent);
    const { guards, problems } = examineSettings(name, host, install, connection);
    findings.push(...problems, ...(sidecar.running ? await examineConnection(name, install) : []));
    findings.push(
      ...(await examineSandbox(name, host, install)),
      ...(await examineSurroundings(name, host, install, connection)),
    );
    for (const guard of guards) {
      const own = checkIns.filter((checkIn) => checkIn.guard === guard && checkIn.token === install.tokenId);
      for (const checkIn of own) covered.add(checkIn);
      findings.push(examineGuard(guard, host, own));
    }
  }

  const others = checkIns.filter((checkIn) => !covered.has(checkIn));
  for (const guard of new Set(others.map(({ guard }) => guard))) {
    findings.push(good(guard, describe(others.filter((checkIn) => checkIn.guard === guard))));
  }
  if (findings.length === 1) findings.push(bad('guards', 'None has checked in. See: zonegate setup --help'));
  for (const agent of agents) {
    if (grants.some((grant) => agentsOfGrantInfo(grant).has(agent))) continue;
    findings.push(bad('grants', `The agent "${agent}" has none, so every call asks. See: zonegate grant --help`));
  }
  return [...findings, ...(await examinePacks(sidecar, grants))];
}

/** Points to the packs whose tools were lately refused for want of any grant. */
async function examinePacks(sidecar: Sidecar, grants: GrantInfo[]): Promise<Finding[]> {
  const query = { reason: 'not_granted', since: toIso(Date.now() - DAY), limit: 200 };
  const { decisions } = await sidecar.get<{ decisions: Decision[] }>(withQuery('/v1/decisions', query));
  const advice = new Map<string, Finding>();
  for (const { agent, tool, pack: recorded, reasons } of decisions) {
    const fix = reasons.find((reason) => reason.fix.includes(' --pack '))?.fix;
    const pack = recorded?.name;
    const isGranted = grants.some(
      ({ agent: holder, tools }) =>
        holder === agent && tools.some((name) => [tool, nameInPack(pack ?? '', '*')].includes(name)),
    );
    if (fix && !isGranted)
      advice.set(fix, bad('packs', `${inert(tool)} has no grant, and the pack "${pack}" has it. Run: ${fix}`));
  }
  return [...advice.values()];
}

function examineSettings(
  name: string,
  host: Host,
  { files, except }: Install,
  connection: string,
): { guards: Set<string>; problems: Finding[] } {
  const guards = new Set(host.guards({}));
  const problems: Finding[] = [];
  for (const file of files) {
    try {
      const settings = readSettings(file, host);
      const wanted = structuredClone(settings);
      for (const { ok, text } of host.configure(wanted, connection, except?.[file] ?? []))
        if (!ok) problems.push(bad(name, `In ${file}, ${text}`));
      if (canonicalJson(wanted) !== canonicalJson(settings)) {
        problems.push(bad(name, `${file} lacks part of the guard. Run: zonegate setup ${name} --file ${quoted(file)}`));
      }
      const disabled = host.disables?.(settings);
      if (disabled) problems.push(bad(name, `${file} switches the guard off: ${disabled}.`));
      for (const guard of host.guards(settings)) guards.add(guard);
    } catch (error) {
      const forget = host.undo
        ? `. If it is no longer used, run: zonegate setup ${name} --undo --file ${quoted(file)}`
        : '';
      problems.push(bad(name, `${file}: ${messageOf(error).replace(`${file} is`, 'it is')}${forget}`));
    }
  }
  return { guards, problems };
}

async function examineSandbox(name: string, host: Host, install: Install): Promise<Finding[]> {
  if (!wantsSandbox(host, install)) return [];
  // `examineSettings` reports a file that cannot be read.
  const obstacles = await Promise.all(
    (install.files.length > 0 ? install.files : [undefined]).map(async (file) =>
      whyUnconfined(host, file === undefined ? {} : readSettings(file, host)),
    ),
  ).catch(() => undefined);
  if (!obstacles) return [];
  const obstacle = obstacles.find(Boolean);
  const setup = `zonegate setup ${name}`;
  if (obstacle) return [bad(name, `No sandbox: ${trimEnd(obstacle, '.')}. To do without, run: ${setup} --no-sandbox`)];
  return [
    install.confine
      ? good(name, 'Commands run in the sandbox.')
      : bad(name, `Commands are not confined. Run: ${setup}`),
  ];
}

async function examineSurroundings(name: string, host: Host, install: Install, connection: string): Promise<Finding[]> {
  try {
    return (await problemsOf(host, connection, install)).map((problem) => bad(name, problem));
  } catch (error) {
    return [bad(name, messageOf(error))];
  }
}

/** Goes the way that the guard itself goes. */
function examineConnection(name: string, { url, token }: Install): Promise<Finding[]> {
  return requestJson({ url, token, timeout: 5 * SECOND }, 'GET', '/v1/guards').then(
    () => [],
    (error) => [bad(name, `${messageOf(error)}. Run: zonegate setup ${name}`)],
  );
}

function examineGuard(guard: string, { stages }: Host, checkIns: CheckIn[]): Finding {
  const missing = Object.entries(stages).find(([stage]) => !checkIns.some((checkIn) => checkIn.stage === stage));
  if (!missing) return good(guard, describe(checkIns));
  const [stage, advice] = missing;
  return bad(guard, `${checkIns.length === 0 ? 'It has not checked in' : `It has seen no ${stage}`}. ${advice}`);
}

function describe(checkIns: CheckIn[]): string {
  return `Last ${checkIns.map(({ stage, at }) => `${stage} ${shortTime(at)}`).join(', ')}.`;
}
