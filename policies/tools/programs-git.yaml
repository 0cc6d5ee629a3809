# git. Operands are mostly `local`: a revision, or a path in the repository.
# What opens only the files that git already tracks is `shallow`.
programs:
  git:
    effect: send
    project: true
    switches: --no-pager -P --no-optional-locks --literal-pathspecs
    flags:
      -C: directory
      -c --config-env: { kind: data, opaque: a setting can run another program }
      --git-dir --work-tree --exec-path: { kind: path, opaque: it takes settings or programs from another folder }
    subcommands:
      --version version: { effect: read, project: false, operands: data }
      status rev-parse merge-base ls-tree show-ref describe cat-file check-ignore name-rev count-objects for-each-ref:
        effect: read
        shallow: true
        flags: { --format: data }
        operands: local
      ls-files:
        effect: read
        shallow: true
        flags: { -x --exclude: data, -X --exclude-from: input }
        operands: local
      log show shortlog rev-list whatchanged diff-tree range-diff: &history
        effect: read
        shallow: true
        flags: &history-flags
          -S -G -L -I --grep --author --committer --since --until --after --before --date: data
          --format --pretty -U -M -C -B: { kind: data, attached: true }
          -O: input
          --output: output
          --no-index: { kind: switch, implies: { operands: input, shallow: false } }
        operands: local
      # Outside a repository it compares any two folders.
      diff: { <<: *history, shallow: false }
      # Alone it is `reflog show`. A flag that may stand before a subcommand must be declared.
      reflog:
        <<: *history
        switches: >-
          -0 -1 -2 -3 -4 -5 -6 -7 -8 -9 -p --patch --all --oneline --stat --name-only --name-status --decorate
          --no-decorate --color --no-color --abbrev-commit --no-abbrev --relative-date
        flags: { <<: *history-flags, -n --max-count --skip --grep-reflog: data }
        subcommands:
          show list exists: *history
          expire delete drop write:
            effect: write
            shallow: true
            flags: { --expire --expire-unreachable: data }
            operands: local
      blame annotate:
        effect: read
        shallow: true
        flags: { -L: data, -S --contents --ignore-revs-file: input, --ignore-rev: data, --output: output }
        operands: local
      grep:
        effect: read
        shallow: true
        flags:
          -e: { kind: data, implies: { operands: local } }
          -f: { kind: input, implies: { operands: local } }
          -A -B -C -m --after-context --before-context --context --max-count --max-depth --threads: data
          --no-index --untracked: { kind: switch, implies: { shallow: false, default: . } }
          -O --open-files-in-pager: { kind: command, attached: true, opaque: it runs another program }
        operands: [data, local]

      add:
        effect: write
        flags:
          -A --all --no-ignore-removal -i --interactive: { kind: switch, implies: { default: ":/" } }
          -u --update: { kind: switch, implies: { shallow: true } }
          --no-update: { kind: switch, implies: { shallow: false } }
          --chmod: data
          --pathspec-from-file: &listed { kind: input, opaque: it takes the names of files from a file }
        operands: { kind: local, effect: read }
      commit:
        effect: write
        shallow: true
        flags:
          -m --message --trailer: text
          -C -c --author --date --fixup --squash: data
          -S -u: { kind: data, attached: true }
          -F --file -t --template: input
          --pathspec-from-file: *listed
        operands: { kind: local, effect: read }
      rm: { effect: write, flags: { --pathspec-from-file: *listed }, operands: path }
      mv: { effect: write, operands: path, last: path }
      restore: { effect: write, flags: { -s --source: data, --pathspec-from-file: *listed }, operands: path }
      clean: { effect: write, flags: { -e --exclude: data }, operands: local, default: . }
      checkout switch reset:
        effect: write
        shallow: true
        flags: { -b -B -c -C --orphan: data, --pathspec-from-file: *listed }
        operands: local
      branch: { effect: write, shallow: true, flags: { --format --sort: data }, operands: local }
      tag:
        effect: write
        shallow: true
        flags: { -m --message: text, -u --format --sort: data, -F --file: input }
        operands: local
      stash:
        effect: write
        shallow: true
        flags: &stash-flags
          -m --message: text
          -k -q --keep-index: switch
          -u -a --include-untracked --all: { kind: switch, implies: { shallow: false, default: ":/" } }
          --pathspec-from-file: *listed
        operands: local
        subcommands:
          list show: *history
          push pop apply drop clear branch: { effect: write, shallow: true, flags: *stash-flags, operands: local }
          # Its operands are a message, so none may take the place of the whole tree.
          save:
            effect: write
            flags:
              -u -a --include-untracked --all:
                kind: switch
                implies: { operands: [text, { kind: local, only: "^:/$" }], default: ":/" }
            operands: text
      merge:
        effect: write
        shallow: true
        flags:
          -m: text
          -F --file: input
          -X --strategy-option: data
          -s --strategy: &strategy { kind: data, only: '^(?:ort|recursive|resolve|ours|subtree|octopus)$' }
        operands: local
      revert cherry-pick: { effect: write, shallow: true, flags: { -m -X: data, --strategy: *strategy }, operands: local }
      rebase:
        effect: write
        shallow: true
        flags:
          --onto -X -C: data
          -s --strategy: *strategy
          -x --exec: &runs { kind: command, opaque: it runs another program }
        operands: local
      init: { effect: write, switches: -q --quiet, flags: { -b --initial-branch: data }, operands: path, default: . }
      apply am: { effect: write, opaque: the patch decides which files are written, operands: input }
      config:
        effect: write
        opaque: a setting can run another program
        subcommands:
          --get --get-all --list -l get list: { effect: read, switches: --global --local --show-origin, operands: data }

      # A remote is a name, a URL or a path, so it is judged by its shape.
      push:
        effect: send
        flags: { -o --push-option: text, --repo: any, --receive-pack --exec: *runs }
        operands: [any, data]
      fetch pull ls-remote:
        effect: send
        flags: { --depth -j: data, -s --strategy: *strategy, --upload-pack --exec: *runs }
        operands: [any, data]
      clone:
        effect: send
        project: false
        switches: -q --quiet --bare --single-branch --no-tags --no-checkout
        flags: { -b --branch --depth --filter -o --origin: data, -u --upload-pack: *runs }
        operands: [any, output]
      remote:
        effect: read
        switches: -v --verbose
        operands: { kind: any, opaque: it changes or contacts a remote }
        subcommands:
          get-url: { effect: read, operands: data }
          add set-url: { effect: send, opaque: it changes where a later push goes, operands: [data, any] }
      bisect submodule filter-branch difftool mergetool send-email archive instaweb daemon credential hook for-each-repo:
        effect: send
        opaque: it can run another program
