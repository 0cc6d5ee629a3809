# Package managers, test runners, compilers and linters. They run the project's own code, which a rule for them accepts.
# What is declared here is how they could be pointed at other code or other folders.
programs:
  tsc: &tool { effect: write, project: true, operands: local }
  vitest: &js-tests { <<: *tool, flags: { -t --testNamePattern -g --grep: data } }
  jest: { <<: *js-tests, operands: { kind: local, only: '^(?!\s*\{)' } }
  mocha: { <<: *tool, flags: { -g --grep -f --fgrep: data, -n --node-option: &code { kind: data, opaque: it can run other code } } }
  eslint: *tool
  prettier: *tool
  biome: *tool
  pytest: &pytest
    <<: *tool
    flags:
      -k -m -W: data
      -r: { kind: data, attached: true }
      --pastebin: { kind: data, opaque: it uploads the results }
      --tx --pyargs: *code
  mypy: *tool
  ruff: *tool
  black: *tool
  flake8: *tool
  gofmt: *tool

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
        flags: { --prefix -C: directory, --registry: url, --script-shell --node-options --git: *code }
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
      test build lint format typecheck check: { effect: write, flags: { --script-shell: *code }, operands: local }
      run: { <<: *script, ordered: true }
      install i add remove update: *install
      exec dlx: *runner
      node config create: { effect: send, opaque: it can run another program }
  yarn:
    <<: *pnpm
    # yarn also runs any installed program as if it were a script.
    subcommands:
      --version -v: *version
      test build lint format typecheck check: { effect: write, operands: local }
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
          unittest: { <<: *tool, flags: { -k -p: data }, operands: { kind: local, only: '^discover$|[Tt]est|^\.$' } }
          mypy ruff black flake8: *tool
  python: *python
  pip: &pip { effect: send, flags: { -r --requirement: input, -i --index-url --extra-index-url: url } }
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
        flags:
          -p --package -F --features -j -D -W -A: data
          --config -Z -C --codegen: *code
        operands: local
  go:
    effect: send
    project: true
    subcommands:
      version: *version
      build test vet fmt list:
        effect: write
        switches: -v -x -n -a -race -cover -short -json -failfast -benchmem -trimpath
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
