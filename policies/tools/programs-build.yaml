# Package managers, test runners, compilers and linters. They run the project's own code, which a rule for them accepts.
# What is declared here is how they could be pointed at other code or other folders.
programs:
  tsc:
    <<: &tool { effect: write, project: true, operands: local }
    switches: >-
      -b -w -v --build --watch --version --noEmit --strict --pretty --skipLibCheck --incremental --declaration --sourceMap
      --emitDeclarationOnly --esModuleInterop --allowJs --checkJs --noUnusedLocals --noUnusedParameters --noImplicitAny
      --listFiles --listFilesOnly --showConfig --force --clean --verbose --init
    flags: { -p --project --outDir --rootDir: local, -t --target -m --module --moduleResolution --lib --jsx --types: data }
  vitest:
    <<: *tool
    switches: &test-switches >-
      -u -i -w -v --run --watch --no-watch --watchAll --update --updateSnapshot --coverage --no-coverage --silent --verbose --bail
      --passWithNoTests --changed --onlyChanged --runInBand --ci --forceExit --detectOpenHandles --no-cache --listTests --json
      --findRelatedTests --typecheck --no-file-parallelism --color --no-color --version --runTestsByPath --coverage.enabled
    flags: &test-flags
      -t --testNamePattern -g --grep --testTimeout --maxWorkers --retry --shard --pool: data
      -c --config --project --reporter --outputFile --root --dir --exclude --testPathPattern --testPathPatterns: &file
        kind: local
        # jest also takes its settings as JSON.
        only: '^(?!\s*\{)'
  jest: { <<: *tool, switches: *test-switches, flags: *test-flags, operands: *file }
  mocha:
    <<: *tool
    switches: -b -w -i --bail --watch --invert --recursive --exit --parallel --no-color --version
    flags:
      -g --grep -f --fgrep -t --timeout: data
      -R --reporter -r --require --config --spec: local
      -n --node-option: &code { kind: data, opaque: it can run other code }
  eslint:
    <<: *tool
    switches: -v --fix --fix-dry-run --quiet --cache --no-color --no-warn-ignored --report-unused-disable-directives --version
    flags: { --ext --max-warnings --rule: data, -c --config -f --format -o --output-file --ignore-pattern: local }
  prettier:
    <<: *tool
    switches: -c -w -l -u --check --write --list-different --ignore-unknown --cache --single-quote --no-semi --version
    flags: { --log-level --parser --print-width --tab-width: data, --config --ignore-path: local }
  biome:
    <<: *tool
    switches: --write --fix --unsafe --apply --changed --staged --verbose --error-on-warnings --no-errors-on-unmatched --version
    flags: { --max-diagnostics --diagnostic-level --reporter --colors --only --skip: data, --config-path: local }
  pytest: &pytest
    <<: *tool
    switches: >-
      -x -v -q -s -l --exitfirst --verbose --quiet --showlocals --lf --ff --sw --last-failed --failed-first --co --collect-only
      --no-header --no-summary --disable-warnings --strict-markers --doctest-modules --cache-clear --fixtures --markers --cov
      --cov-branch --no-cov --version
    flags:
      -k -m -W -n -r --tb --maxfail --durations --timeout --capture --color --log-level --log-cli-level --cov-fail-under: data
      -c --rootdir --ignore --deselect --junitxml --junit-xml --cov-report: local
      -p: { kind: data, only: '^no:' }
      --pastebin: { kind: data, opaque: it uploads the results }
      --tx --pyargs: *code
  mypy: &mypy
    <<: *tool
    switches: >-
      --strict --ignore-missing-imports --check-untyped-defs --disallow-untyped-defs --show-error-codes --pretty
      --no-error-summary --no-incremental --explicit-package-bases --version
    flags: { -p --package -m --module --python-version --exclude --follow-imports: data, --config-file: local }
  ruff: &ruff
    <<: *tool
    switches: -q -v --fix --no-fix --unsafe-fixes --check --diff --statistics --show-fixes --preview --no-cache --quiet --version
    flags:
      --select --ignore --extend-select --exclude --line-length --target-version --output-format: data
      --config: local
  black: &black
    <<: *tool
    switches: -q -v -S --check --diff --quiet --verbose --version
    flags: { -l --line-length -t --target-version --exclude: data, --config: local }
  flake8: &flake8
    <<: *tool
    switches: -q -v --count --statistics --show-source --version
    flags: { --select --ignore --extend-ignore --exclude --max-line-length --max-complexity: data, --config: local }
  gofmt: { <<: *tool, switches: -d -e -l -s -w }

  npm:
    effect: send
    project: true
    switches: &npm-switches -s -q --silent --quiet --if-present --workspaces --json
    flags: &npm-flags
      --prefix -C: directory
      -w --workspace: local
      --loglevel --depth: data
    subcommands:
      --version -v: &version { effect: read, project: false, switches: "", operands: { kind: any, opaque: it may run code } }
      test t run run-script start: &script
        effect: write
        switches: *npm-switches
        flags: *npm-flags
        # `npm run env -- …` runs its arguments, and the other names are those of scripts that send the project away.
        operands: [{ kind: local, only: '^(?!env$|(?:.*[:_-])?(?:deploy|publish|release|push|upload)(?:$|[:_-]))' }, local]
      ls list explain: { effect: read, switches: -a --all --json, flags: *npm-flags, operands: data }
      install i add ci uninstall remove update: &install
        effect: send
        switches: >-
          -D -E -O -P -s --save --save-dev --save-exact --save-optional --no-save --dev --production --legacy-peer-deps --force
          --ignore-scripts --no-audit --no-fund --package-lock-only --frozen-lockfile --no-frozen-lockfile --immutable
          --offline --prefer-offline --dry-run --silent --quiet --workspaces
        flags:
          --prefix -C: directory
          --registry: url
          --omit --include --loglevel: data
          -w --workspace --filter: local
          --script-shell --node-options --git: *code
      exec x: &npx
        effect: send
        switches: -y --yes --no --no-install -q --quiet
        flags:
          -p --package: { kind: any, opaque: the package decides what the program is }
          -c --call: { kind: command, opaque: it runs another program }
        operands: program
      explore edit config set init create: { effect: send, opaque: it can run another program }
  npx: &runner { <<: *npx, effect: write, project: true, ordered: true }
  bunx: *runner
  pnpx: *runner
  uvx: *runner
  pnpm: &pnpm
    effect: send
    project: true
    switches: -s -r --silent --recursive
    flags: { -C --dir --cwd: directory, -F --filter: local }
    subcommands:
      --version -v: *version
      # Flags after the name of a script go to the script.
      test: &tests { effect: write, switches: *test-switches, flags: *test-flags, operands: local }
      build lint format typecheck check: &task
        effect: write
        switches: --fix --write --check --watch --noEmit --quiet --silent --verbose
        flags: { --filter: local }
        operands: local
      run: { <<: *script, ordered: true }
      install i add remove update: *install
      exec dlx: *runner
      node config create: { effect: send, opaque: it can run another program }
  yarn:
    <<: *pnpm
    # yarn also runs any installed program as if it were a script.
    subcommands:
      --version -v: *version
      test: *tests
      build lint format typecheck check: *task
      install add remove upgrade: *install
      exec dlx: *runner
      run node config create: { effect: send, opaque: it can run another program }

  node:
    effect: send
    subcommands:
      --version -v: *version
      --check: { effect: read, switches: "", operands: input }
      --test:
        effect: write
        project: true
        switches: --watch --test-only --experimental-test-coverage --experimental-strip-types
        flags: { --test-name-pattern --test-concurrency --test-timeout: data, --test-reporter: local }
        operands: local
  python3: &python
    effect: send
    subcommands:
      --version -V: *version
      -m:
        effect: send
        opaque: an interpreter runs code that cannot be checked
        subcommands:
          pytest: *pytest
          # unittest calls any function whose dotted name it is given.
          unittest:
            <<: *tool
            switches: -v -q -b -f --verbose --quiet --buffer --failfast
            flags: { -k -p --pattern: data, -s -t --start-directory --top-level-directory: local }
            operands: { kind: local, only: '^discover$|[Tt]est|^\.$' }
          mypy: *mypy
          ruff: *ruff
          black: *black
          flake8: *flake8
  python: *python
  pip: &pip
    effect: send
    switches: -U -q -v -y -V --upgrade --quiet --verbose --yes --user --pre --no-deps --no-cache-dir --dry-run --outdated --version
    flags: { -r --requirement -c --constraint: input, -e --editable: any, -i --index-url --extra-index-url: url, --format: data }
  pip3: *pip
  uv: &environment
    effect: send
    project: true
    subcommands:
      run: { effect: write, ordered: true, switches: -q --quiet --frozen --locked --no-sync, operands: program }
  poetry: *environment
  pipenv: *environment

  make:
    effect: write
    project: true
    switches: -s -k -n -B -i -w --silent --keep-going --dry-run --always-make --no-print-directory --version
    flags:
      -j --jobs: { kind: data, attached: true }
      -C --directory: directory
      -f --file --makefile: { kind: input, only: '^(?!-$|/dev/)' }
    # An assignment such as CC=… replaces what a recipe runs, and some targets reach outside the project.
    operands: { kind: local, only: '^(?!(?:.*[_-])?(?:install|deploy|publish|release|push|upload)(?:$|[_-]))[^=]*$|^[A-Z_]+=\d$' }
  cargo:
    effect: send
    project: true
    switches: -q --quiet --offline --locked
    subcommands:
      --version -V: *version
      build check test bench clippy fmt doc clean run:
        effect: write
        switches: >-
          -q -v -r --quiet --verbose --release --workspace --all --all-targets --all-features --no-default-features --lib --bins
          --tests --examples --benches --doc --no-run --no-fail-fast --no-deps --check --fix --allow-dirty --allow-staged
          --offline --locked --frozen
        flags:
          -p --package -F --features -j --jobs --bin --test --example --bench --exclude --profile --message-format --color: data
          --manifest-path --target --target-dir: local
          --config -Z -C --codegen: *code
        operands: local
  go:
    effect: send
    project: true
    subcommands:
      version: *version
      build test vet fmt list:
        effect: write
        switches: -v -x -n -a -race -cover -short -json -c -m -failfast -benchmem -trimpath
        flags:
          -run -skip -bench -benchtime -count -timeout -parallel -p -tags -mod -covermode -coverpkg: data
          -o -coverprofile: output
          -C: directory
        operands: local
      run generate tool env: { effect: send, opaque: it can run another program }

  watch: &launcher { effect: send, opaque: it runs another program }
  parallel: *launcher
  flock: *launcher
  strace: *launcher
  script: *launcher
  su: *launcher
  chroot: *launcher
  at: *launcher
  crontab: *launcher
  tmux: *launcher
  screen: *launcher
  vi: *launcher
  vim: *launcher
  ed: *launcher
  sqlite3: *launcher
