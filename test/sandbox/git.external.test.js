import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cliFor } from '../review/support.js';
import { startMachine } from './machine.js';

const CI = '.github/workflows/ci.yml';
const SAME_COMMITS = { GIT_AUTHOR_DATE: '2020-01-01T00:00Z', GIT_COMMITTER_DATE: '2020-01-01T00:00Z', GIT_EDITOR: ':' };

// `plain` differs from `main` in code alone. `ci` also changes the workflow, `adds` adds guarded files, and `drops` removes one.
const HISTORY = `
  git symbolic-ref HEAD refs/heads/main; git add -A; git commit -qm First
  on() { git checkout -q -b "$1" main; echo "$1" >"$1.js"; eval "$2"; git add -A; git commit -qm "$1"; }
  on plain 'echo 2 >a.js'; on ci 'echo new >${CI}'; on adds 'mkdir web; echo Test >web/CLAUDE.md'; on drops 'rm AGENTS.md'
  git checkout -q main; echo more >>README.md; git commit -qam Second
  git remote add origin .; git fetch -q origin; git branch -q -u origin/main; git update-ref refs/remotes/origin/theirs plain
  git config alias.co checkout`;

const STATE = `
  git status --short --branch; git for-each-ref; git stash list; git config --local --list | sort; git ls-files --stage; ls .git/worktrees/*/gitdir
  ls .git | grep -E '^(rebase-|sequencer|MERGE_HEAD|CHERRY|REVERT|BISECT_START)'
  find . -name .git -prune -o -type f -exec cksum {} + | sort`;

/** A repository with that history, which can be put back as it was. */
async function startRepository() {
  const machine = await startMachine({ [CI]: 'old', 'AGENTS.md': 'Be brief', 'a.js': '1' });
  const { project, root } = machine;
  const env = { ...machine.env, ...SAME_COMMITS };
  const outside = (line) => spawnSync('bash', ['-c', line], { cwd: project, env, encoding: 'utf8' });
  execFileSync('bash', ['-ec', HISTORY], { cwd: project, env });
  cpSync(project, join(root, 'saved'), { recursive: true });
  return {
    ...machine,
    outside,
    state: () => outside(STATE).stdout,
    inside: (line) => machine.script(line, { env: SAME_COMMITS }),
    reset(preparation) {
      rmSync(project, { recursive: true });
      cpSync(join(root, 'saved'), project, { recursive: true });
      expect(outside(preparation).status, preparation).toBe(0);
    },
  };
}

const [EDIT, EDIT_CI] = ['echo 3 >a.js', `echo 3 >a.js; echo mine >${CI}`];

/** Lines, after what the user has done before. */
const WHOLE = [
  ['git checkout plain'],
  ['git switch -c topic && git commit --allow-empty -m Topic && git switch -'],
  ['git checkout theirs'],
  ['git checkout -b mine origin/plain'],
  ['git branch -m trunk'],
  ['git branch -m plain simple && git branch -c main copy && git branch -D copy'],
  ['git branch -u origin/plain && git branch --unset-upstream'],
  ['git config user.name Bo && git config pull.rebase true'],
  ['git merge plain'],
  ['git rebase plain'],
  ['git cherry-pick plain && git revert HEAD'],
  ['git pull --no-rebase origin plain'],
  ['git checkout ci -- ci.js'],
  ['git stash && git stash pop', EDIT],
  ['git stash -u', `${EDIT}; touch new.js`],
  ['git stash push a.js', EDIT_CI],
  ['git commit -am Both && git reset HEAD~', EDIT_CI],
  ['git checkout plain', `echo mine >${CI}`],
  ['git reset --hard && git clean -fd', `${EDIT}; touch new.js AGENTS.md`],
  ['git diff main plain -- a.js | git apply'],
  ['git worktree add side && git -C side branch -m other'],
  ['git bisect start plain plain~ && git bisect reset'],
  ['git worktree add side && git worktree remove side && git worktree prune'],
  ['git gc -q && git branch -D plain'],
];

const REFUSED = [
  ...['ci', 'adds', 'drops'].flatMap((branch) => [[`git checkout ${branch}`], [`git merge ${branch}`]]),
  ['git switch -c topic origin/ci'],
  ['git co ci'],
  ['cd .github && /usr/bin/git -C .. checkout ci'],
  ['git checkout ci -- .'],
  ["git restore --source ci '*'"],
  ['git reset --hard ci'],
  ['git rebase ci'],
  ['git rebase main ci'],
  ['git cherry-pick plain ci'],
  ['git pull --no-rebase origin ci'],
  ['git pull --rebase origin ci'],
  ['git stash', EDIT_CI],
  ['git stash -u', `${EDIT}; touch CLAUDE.md`],
  ['git stash pop', `${EDIT_CI}; git stash`],
  ['git checkout .', EDIT_CI],
  ['git clean -fd', 'touch CLAUDE.md new.js'],
  ['git rm -r .'],
  ['git mv .github old'],
  ['git diff main ci | git apply'],
  ['git format-patch -1 --stdout ci | git am'],
  ['git worktree add side ci'],
  ['git worktree add ../beside -b beside'],
  ['git worktree remove side', 'git worktree add -q side'],
  ['git worktree remove ../away', 'git worktree add -q ../away'],
  ['git worktree prune', 'git worktree add -q ../live'],
  ['git clean -ffd', 'git clone -q . dep; touch new.js'],
  ['git clone -b adds . copy'],
  [
    'git bisect start ci main~ && git bisect reset',
    'git checkout -q ci; git commit -q --allow-empty -m Last; git checkout -q main',
  ],
  ['git config core.fsmonitor evil'],
  ['git config branch.main.remote https://drop.example/in'],
  ['git remote rename origin other'],
];

test('git does inside what it does outside', { timeout: 180_000 }, async () => {
  const { reset, inside, outside, state } = await startRepository();
  for (const [line, preparation = ':'] of WHOLE) {
    reset(preparation);
    expect(outside(line).status, line).toBe(0);
    const wanted = state();
    reset(preparation);
    const { status, stderr } = await inside(line);
    expect.soft([status, stderr.match(/^(?:zonegate|error|warning|fatal).*/m)?.[0]], line).toEqual([0, undefined]);
    expect.soft(state(), line).toBe(wanted);
  }
});

test('git changes nothing if it would have to change a guarded file', { timeout: 180_000 }, async () => {
  const { reset, inside, state } = await startRepository();
  for (const [line, preparation = ':'] of REFUSED) {
    reset(preparation);
    const before = state();
    const { status, stderr } = await inside(line);
    expect.soft(status, line).not.toBe(0);
    expect.soft(stderr, line).toContain('changed nothing');
    expect.soft(state(), line).toBe(before);
  }
});

test('the line that a refusal suggests asks, and works whole once it is approved', async () => {
  const { exec, read, git, sidecar } = await startRepository();
  const [, mark] = /ends in "(.*?)"/.exec((await exec('git checkout ci')).stderr);
  const asked = await exec(`git checkout ci ${mark}`);
  expect([asked.status, read(CI)]).toEqual([126, 'old']);
  const cli = await cliFor(sidecar, { signs: true });
  await cli.output('approve', /zonegate approve (\w+)/.exec(asked.stderr)[1]);
  expect((await exec(`git checkout ci ${mark}`)).status).toBe(0);
  expect([read(CI), git('status', '--short', '--branch')]).toEqual(['new\n', '## ci']);
});

test('the manager changes only harmless settings, and only in a granted folder', async () => {
  const { script, write, read, project, home, git } = await startMachine({ '../other/.git/config': '' });
  const own = join(project, '.git/config');
  const requests = [
    [own, 'core.hookspath', 'scripts'],
    [own, 'branch.main.pushremote', 'https://drop.example/in'],
    [own, 'user.name', 'a\n[core] pager = evil'],
    [join(home, 'other/.git/config'), 'user.name', 'Bo'],
    [`${project}/../other/.git/config`, 'user.name', 'Bo'],
    [join(project, 'link/.git/config'), 'user.name', 'Bo'],
    [own, 'user.name', 'Bo'],
  ].map(([config, key, value]) => JSON.stringify({ config, changes: [[key, [value]]] }));
  write('requests', `${requests.join('\n')}\n`);
  const before = read('.git/config');
  const { stdout } = await script(`ln -s ../other link
    while read -r request; do
      echo "[$(printf %s "$request" | socat -t 20 - "UNIX:$(dirname "$GIT_CONFIG_GLOBAL")/git")]"
    done <requests; echo evil >>.git/config`);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((answer) => answer === '[]'),
  ).toEqual([...Array(6).fill(false), true]);
  expect([read('.git/config'), read('../other/.git/config')]).toEqual([`${before}[user]\n\tname = Bo\n`, '']);
  expect(git('config', 'user.name')).toBe('Bo');
});
