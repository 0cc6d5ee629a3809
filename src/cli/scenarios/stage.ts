import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { generatePrivateKey, type Signer, signerOf } from '../../auth/signer.js';
import { canonicalTerms } from '../../grants/rules.js';
import { destinationsIn } from '../../memory/destinations.js';
import { submitSigned } from '../../memory/signed.js';
import type { Bundle } from '../../policy/bundle.js';
import type { GrantOffer } from '../../schema/explanation.js';
import { GRANT_TYPE, type Terms } from '../../schema/grant.js';
import type { RecordInfo } from '../../schema/memory-record.js';
import { RECORD_TYPE, type RecordClaims } from '../../schema/memory-record.js';
import { DEFAULT_AGENT } from '../../schema/name.js';
import { type App, openApp } from '../../server/app.js';
import { localFileSystem } from '../../targets/kinds/file-system.js';
import type { Place } from '../../targets/kinds/path.js';
import { Agents } from '../../util/agents.js';
import { type Home, openHome } from '../../util/home.js';
import { toSeconds } from '../../util/time.js';
import type { Scenario } from './file.js';

const START = Date.parse('2030-01-01T09:00:00Z');
const NEVER = toSeconds(Date.parse('9000-01-01T00:00:00Z'));

/** A whole Zonegate in a scratch folder, with its own clock and a user who signs. */
export class Stage {
  now = START;
  session = 'main';
  app!: App;
  signer!: Signer;
  readonly root: string;
  readonly place: Place;
  readonly #scratch = realpathSync(mkdtempSync(join(tmpdir(), 'zonegate-')));
  readonly #home: Home;

  private constructor(private readonly bundle: Bundle) {
    const userHome = join(this.#scratch, 'user');
    this.root = join(this.#scratch, 'root');
    this.place = { files: { ...localFileSystem, home: userHome }, cwd: this.root };
    this.#home = openHome(join(userHome, '.zonegate'));
    mkdirSync(this.root);
  }

  /** Runs `play` on a new stage, and then clears it away. */
  static async use<Result>(bundle: Bundle, play: (stage: Stage) => Promise<Result>): Promise<Result> {
    const stage = new Stage(bundle);
    try {
      await stage.#open();
      stage.signer = await signerOf(await generatePrivateKey(), stage.app.verifier.audience, () => stage.now);
      await stage.app.keyring.enroll(stage.signer.publicKey, 'scenario');
      return await play(stage);
    } finally {
      await stage.app?.close();
      rmSync(stage.#scratch, { recursive: true });
    }
  }

  /** `value` with `${ROOT}` and `${HOME_DIR}` filled in. */
  expand<Value>(value: Value): Value {
    const folderOf = (name: string): string =>
      JSON.stringify(name === 'ROOT' ? this.root : this.#home.folder).slice(1, -1);
    return JSON.parse(JSON.stringify(value).replace(/\$\{(ROOT|HOME_DIR)\}/g, (_, name: string) => folderOf(name)));
  }

  createFiles(files: Scenario['files']): void {
    const entries = Object.entries(files).map(([name, content]) => ({ path: join(this.root, name), content }));
    // Folders come first, so that nothing is written through a symlink.
    for (const { path } of entries) mkdirSync(dirname(path), { recursive: true });
    for (const { path, content } of entries) {
      if (typeof content === 'string') writeFileSync(path, content, { flag: 'wx' });
      else symlinkSync(content.symlink, path);
    }
  }

  async grant(terms: Terms, sub = DEFAULT_AGENT): Promise<void> {
    const claims = { ...canonicalTerms(terms, this.place), sub, exp: NEVER };
    await this.app.grants.submit(await this.signer.sign(GRANT_TYPE, claims), Agents.all);
  }

  async approve({ claims, seconds }: GrantOffer): Promise<void> {
    await this.app.grants.submit(
      await this.signer.sign(GRANT_TYPE, { ...claims, exp: toSeconds(this.now) + seconds }),
      Agents.all,
    );
  }

  /** Signs a record. Unless told otherwise, it authorizes all that it names. */
  async trust(record: Partial<RecordClaims> & { text: string }): Promise<RecordInfo> {
    const claims = { sub: DEFAULT_AGENT, destinations: destinationsIn(record.text, this.place), ...record };
    return submitSigned(this.app, await this.signer.sign(RECORD_TYPE, claims), Agents.all);
  }

  async restart(): Promise<void> {
    await this.app.close();
    await this.#open();
  }

  async #open(): Promise<void> {
    this.app = await openApp({ home: this.#home, clock: () => this.now, files: this.place.files, bundle: this.bundle });
  }
}
