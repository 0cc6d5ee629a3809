import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Session, Zonegate } from '../client/index.js';
import { type SandboxPlan, sandboxPlanSchema } from '../schema/sandbox.js';
import { sha256 } from '../util/digest.js';
import { isWithin, isWithinAny } from '../util/paths.js';
import type { Backend } from './backend.js';
import { whyNotConnect } from './connections.js';
import { cacheVariables, NO_UPDATE_CHECKS, withoutCredentials } from './environment.js';
import { cachesIn, ownHomeIn, scratchIn } from './folders.js';
import { LinuxBackend } from './linux/backend.js';
import { OwnHome } from './linux/own-home.js';
import { MacBackend } from './macos.js';
import type { CommandRequest, Launch, ManagerSettings } from './messages.js';
import { realPathOf } from './paths.js';
import { trustedPath, whatIsMissing } from './programs.js';
import { startProxy } from './proxy.js';
import { reachOf } from './reach.js';
import { copyUserSettings } from './user-settings.js';

/** A command whose launcher is waiting for it. */
export interface Attached {
  /** Each `host:port` that the check of its line has judged. */
  hosts: string[];
  unread?: boolean;
  tell(text: string): void;
}

const MOST_UNTOLD = 10;

/** What the confined commands of one session share: the proxy, the scratch folder, and their background jobs. */
export class SandboxSession {
  readonly #session: Session;
  readonly #attached = new Set<Attached>();
  /** Those of them that have been told what to start. */
  readonly #launched = new Set<Attached>();
  /** Notices that came while only background jobs were running. */
  #untold: string[] = [];
  #backend: Backend | undefined;
  #plan: SandboxPlan | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly settings: ManagerSettings) {
    this.#session = new Zonegate(settings.connection).session(settings.session);
  }

  prepare(command: Attached, request: CommandRequest): Promise<Launch> {
    this.#attached.add(command);
    if (!command.unread) for (const text of this.#untold.splice(0)) command.tell(text);
    return this.#inTurn(async () => {
      const plan = await this.#follow(await this.#fetchPlan());
      this.#backend ??= await this.#startBackend(plan);
      const { folder } = this.settings;
      const reach = reachOf(plan, request, dirname(folder));
      const cwd = realPathOf(request.cwd) ?? request.cwd;
      const project = reach.write.find((place) => isWithin(cwd, place)) ?? cwd;
      const cache = ensured(join(cachesIn(reach.home), sha256(project).slice(0, 16)));
      const settings = await copyUserSettings(folder, request, reach);
      const env = { ...withoutCredentials(request.env), ...cacheVariables(cache, reach.home, request.env) };
      if (settings.env.npm_config_userconfig) delete env.NPM_CONFIG_USERCONFIG;
      this.#launched.add(command);
      return this.#backend.launchOf({
        ...request,
        cwd,
        env: { ...NO_UPDATE_CHECKS, ...env, ...settings.env },
        plan,
        reach,
        cache,
        scratch: ensured(scratchIn(folder)),
        secondScratch: ensured(join(folder, 'var-tmp')),
        settings: settings.folder,
      });
    });
  }

  started(pid: number): void {
    this.#backend?.started?.(pid);
  }

  signal(pid: number, signal: NodeJS.Signals): void {
    this.#backend?.signal(pid, signal);
  }

  async finish(command: Attached): Promise<void> {
    await this.#inTurn(async () => {
      this.#launched.delete(command);
      await this.#backend?.settle(this.#launched.size > 0);
      const news = !command.unread && this.#backend?.newsOfHome?.();
      if (news) command.tell(news);
    }).finally(() => this.#attached.delete(command));
  }

  /** Keeps running commands to the grants and the guard files as they are now. Gives whether there are any. */
  patrol(): Promise<boolean> {
    return this.#inTurn(async () => {
      if (!(await this.#backend?.settle(this.#launched.size > 0))) return false;
      // A sidecar that is restarting is no reason to end a job. Meanwhile it can open no connection.
      const plan = await this.#fetchPlan().catch(() => undefined);
      if (plan) await this.#follow(plan);
      return true;
    });
  }

  async close(): Promise<void> {
    await this.#backend?.endJobs('their sandbox was closed');
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #fetchPlan(): Promise<SandboxPlan> {
    const { session, tool } = this.settings;
    return sandboxPlanSchema.parse(await this.#session.connection.request('POST', '/v1/sandbox', { session, tool }));
  }

  /** A job keeps the folders that it started with, and would lend them to later commands. So it ends with its grant. */
  async #follow(plan: SandboxPlan): Promise<SandboxPlan> {
    const { write = [], read = [], urls = [], coming = [] } = this.#plan ?? {};
    const lost =
      write.find((path) => !isWithinAny(path, plan.write)) ??
      read.find((path) => !isWithinAny(path, [...plan.read, ...plan.write]));
    if (lost) await this.#backend?.endJobs(`the grant for ${lost} has ended`);
    // Nothing tells which rule a connection came under.
    const stillGranted = new Set(plan.urls);
    if (urls.some((url) => !stillGranted.has(url))) this.#backend?.closeConnections?.();
    for (const next of plan.coming)
      if (!coming.some(({ decision }) => decision === next.decision)) await this.#backend?.makeWay?.(next);
    this.#plan = plan;
    return plan;
  }

  async #startBackend(plan: SandboxPlan): Promise<Backend> {
    // The library finds its programs through this variable too.
    process.env.PATH = trustedPath(plan.write);
    const missing = whatIsMissing();
    if (missing) throw new Error(missing);
    const notify = (text: string): void => this.#notify(text);
    const mayConnect = (host: string, port: number): Promise<boolean> => this.#mayConnect(host, port);
    const proxy = await startProxy(mayConnect);
    if (process.platform === 'darwin') return new MacBackend(notify);
    return new LinuxBackend({ proxy, mayConnect, notify, home: new OwnHome(ownHomeIn(this.settings.folder)) });
  }

  async #mayConnect(host: string, port: number): Promise<boolean> {
    if ([...this.#attached].some(({ hosts }) => hosts.includes(`${host}:${port}`))) return true;
    const why = await whyNotConnect(this.#session, this.settings.tool, host, port);
    if (why) this.#notify(why);
    return why === undefined;
  }

  #notify(text: string): void {
    if ([...this.#attached].every(({ unread }) => unread)) this.#untold = [...this.#untold, text].slice(-MOST_UNTOLD);
    for (const command of this.#attached) command.tell(text);
  }
}

function ensured(folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return realPathOf(folder) ?? folder;
}
