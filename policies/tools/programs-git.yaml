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
      status:
        <<: &query { effect: read, shallow: true, operands: local }
        switches: >-
          -s -b -v -z --short --branch --verbose --porcelain --long --null --show-stash --untracked-files --ignored
          --ignore-submodules --renames --no-renames --ahead-behind --no-ahead-behind
        flags: { -u: &optional { kind: data, attached: true } }
      rev-parse:
        <<: *query
        switches: >-
          -q --quiet --verify --short --abbrev-ref --symbolic --symbolic-full-name --all --branches --tags --remotes
          --show-toplevel --show-prefix --show-cdup --git-dir --git-common-dir --absolute-git-dir --is-inside-work-tree
          --is-inside-git-dir --is-bare-repository --is-shallow-repository --show-superproject-working-tree --path-format=
        flags: { --git-path: local }
      merge-base: { <<: *query, switches: -a --all --octopus --independent --is-ancestor --fork-point }
      ls-tree:
        <<: *query
        switches: -r -d -t -l -z --long --name-only --name-status --full-name --full-tree --abbrev --format=
      show-ref: { <<: *query, switches: -d -q -s --tags --heads --head --verify --dereference --hash --abbrev --quiet }
      describe:
        <<: *query
        switches: --contains --all --tags --long --first-parent --abbrev --exact-match --always --dirty
        flags: { --match --exclude: data }
      cat-file: { <<: *query, switches: -p -t -s -e --batch --batch-check --batch-all-objects }
      check-ignore: { <<: *query, switches: -q -v -n -z --quiet --verbose --non-matching --no-index }
      name-rev: { <<: *query, switches: --name-only --tags --all --always }
      count-objects: { <<: *query, switches: -v -H --verbose --human-readable }
      for-each-ref:
        <<: *query
        flags:
          --count: data
          <<: &ref-filters
            --format: data
            --sort: { kind: data, dashed: true }
            --contains --no-contains --merged --no-merged --points-at: local
      ls-files:
        <<: *query
        switches: >-
          -c -d -m -o -i -s -u -t -v -z --cached --deleted --modified --others --ignored --stage --unmerged --directory --eol
          --exclude-standard --full-name --error-unmatch --recurse-submodules --deduplicate
        flags: { -x --exclude: data, -X --exclude-from: input }
      log show rev-list whatchanged diff-tree range-diff: &history
        <<: *query
        switches: >-
          -<n> -p -u -s -w -b -z -r -R -m -c -g -i -E -F -P -W -a --patch --no-patch --raw --stat --numstat --shortstat --dirstat
          --summary --compact-summary --name-only --name-status --check --quiet --exit-code --cached --staged --merge-base
          --oneline --graph --decorate --no-decorate --color --no-color --color-words --color-moved --word-diff --abbrev
          --abbrev-commit --no-abbrev --no-abbrev-commit --no-commit-id --all --branches --tags --remotes --not --reverse --follow --merges
          --no-merges --first-parent --ancestry-path --full-history --simplify-by-decoration --topo-order --date-order
          --left-right --left-only --right-only --cherry --cherry-pick --cherry-mark --boundary --count --parents --objects
          --no-walk --walk-reflogs --source --root --cc --all-match --invert-grep --regexp-ignore-case --extended-regexp
          --fixed-strings --pickaxe-regex --pickaxe-all --find-renames --find-copies --no-renames --ignore-all-space
          --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --ignore-submodules --submodule
          --function-context --minimal --patience --histogram --binary --text --full-index --no-prefix --no-ext-diff
          --no-textconv --relative --relative-date --no-notes --unified --show-signature --stat-width=
        flags:
          -n -L -I --max-count --skip --grep-reflog --author --committer --since --until --after --before --date --diff-filter: data
          -S -G --grep: &pattern { kind: data, dashed: true }
          --format= --pretty -U -M -C -B: *optional
          -O: input
          --output: output
          --no-index: { kind: switch, implies: { operands: input, shallow: false } }
      # Outside a repository it compares any two folders.
      diff: { <<: *history, shallow: false }
      shortlog:
        <<: *query
        switches: -<n> -s -n -e -c --summary --numbered --email --committer --all --no-merges --format=
        flags: { --author --since --until --after --before --group: data }
      reflog:
        <<: *history
        subcommands:
          show list exists: *history
          expire delete drop write:
            effect: write
            shallow: true
            switches: -n --dry-run --all --rewrite --updateref --stale-fix --verbose --expire= --expire-unreachable=
            operands: data
      blame annotate:
        <<: *query
        switches: -w -s -e -l -t -f -n -p -b --porcelain --line-porcelain --show-email --show-name --show-number --root --abbrev
        flags:
          -L --ignore-rev --date --since: data
          -M -C: *optional
          -S --contents --ignore-revs-file: input
      grep:
        <<: *query
        switches: >-
          -<n> -n -i -w -v -l -L -c -h -H -o -q -E -F -G -P -I -a -p -W -z -r --cached --line-number --column --ignore-case
          --word-regexp --invert-match --files-with-matches --files-without-match --name-only --count --only-matching --quiet
          --extended-regexp --fixed-strings --perl-regexp --full-name --heading --break --color --no-color --show-function
          --function-context --and --or --not --all-match --exclude-standard --recurse-submodules
        flags:
          -e: { <<: *pattern, implies: { operands: local } }
          -f: { kind: input, implies: { operands: local } }
          -A -B -C -m --after-context --before-context --context --max-count --max-depth --threads: data
          --no-index --untracked: { kind: switch, implies: { shallow: false, default: . } }
          -O --open-files-in-pager: { kind: command, attached: true, opaque: it runs another program }
        operands: [data, local]

      add:
        effect: write
        switches: -n -v -f -p -N --dry-run --verbose --force --patch --intent-to-add --renormalize --ignore-errors
        flags:
          -A --all --no-ignore-removal -i --interactive: { kind: switch, implies: { default: ":/" } }
          -u --update: { kind: switch, implies: { shallow: true } }
          --no-update: { kind: switch, implies: { shallow: false } }
          --chmod: { kind: data, dashed: true }
        operands: &staged { kind: local, effect: read }
      commit:
        effect: write
        shallow: true
        switches: >-
          -a -q -v -s -n -o -i -e --all --quiet --verbose --signoff --no-verify --only --include --amend --edit --no-edit
          --allow-empty --allow-empty-message --reset-author --dry-run --short --gpg-sign --no-gpg-sign
        flags:
          -m --message --trailer: text
          -C -c --reuse-message --author --date --fixup --squash --cleanup: data
          -S -u: *optional
          -F --file -t --template: input
        operands: *staged
      rm:
        effect: write
        switches: -r -f -n -q --cached --force --dry-run --quiet --ignore-unmatch
        # git reads `:/` and `:!a` from the top of the repository, which may lie above the working folder.
        operands: &changed { kind: path, only: "^(?!:)" }
      mv: { effect: write, switches: -f -k -n -v --force --dry-run --verbose, operands: path, last: path }
      restore:
        effect: write
        switches: -S -W -q -p --staged --worktree --quiet --patch --ours --theirs
        flags: { -s --source: data }
        operands: *changed
      clean:
        effect: write
        switches: -f -d -x -X -n -q --force --dry-run --quiet
        flags: { -e --exclude: data }
        operands: *changed
        default: .
      checkout:
        effect: write
        shallow: true
        switches: -q -f -m -p --quiet --force --merge --patch --detach --track --no-track --ours --theirs
        flags: { -b -B --orphan: data, -t: *optional }
        operands: { <<: *changed, kind: local }
      switch:
        effect: write
        shallow: true
        switches: -q -f -m -d --quiet --force --merge --detach --track --no-track --discard-changes
        flags: { -c -C --create --force-create --orphan: data, -t: *optional }
        operands: data
      # Given paths, it changes only the index.
      reset:
        effect: write
        shallow: true
        switches: -q -p -N --quiet --patch --soft --mixed --hard --merge --keep
        operands: *staged
      branch:
        effect: write
        shallow: true
        switches: >-
          -a -r -l -v -q -d -D -m -M -c -C -f -i --all --remotes --list --verbose --quiet --delete --move --copy --force
          --show-current --track --no-track --unset-upstream --color --no-color --column --no-column
        flags: { <<: *ref-filters, -u --set-upstream-to: data, -t: *optional }
        operands: data
      tag:
        effect: write
        shallow: true
        switches: -a -l -d -f -s -v --annotate --list --delete --force --sign --no-sign --verify
        flags: { <<: *ref-filters, -m --message: text, -u: data, -n: *optional, -F --file: input }
        operands: data
      stash:
        <<: &stash
          effect: write
          shallow: true
          switches: -k -q -p -S --keep-index --no-keep-index --quiet --patch --staged
          flags:
            -m --message: text
            -u -a --include-untracked --all: { kind: switch, implies: { shallow: false, default: ":/" } }
          operands: local
        subcommands:
          list show: *history
          push: *stash
          pop apply drop clear branch: { effect: write, shallow: true, switches: -q --quiet --index, operands: data }
          # Its operands are a message, so none may take the place of the whole tree.
          save:
            effect: write
            switches: -k -q --keep-index --quiet
            flags:
              -u -a --include-untracked --all:
                kind: switch
                implies: { operands: [text, { kind: local, only: "^:/$" }], default: ":/" }
            operands: text
      merge:
        effect: write
        shallow: true
        switches: >-
          -q -v -n --quiet --verbose --ff --no-ff --ff-only --squash --commit --no-commit --edit --no-edit --stat --no-stat --log
          --abort --continue --quit --autostash --signoff --no-verify --no-gpg-sign --allow-unrelated-histories
        flags:
          -m --message: text
          -F --file: input
          -X --strategy-option: data
          -s --strategy: &strategy { kind: data, only: '^(?:ort|recursive|resolve|ours|subtree|octopus)$' }
        operands: data
      revert cherry-pick:
        effect: write
        shallow: true
        switches: -n -e -x -s --no-commit --edit --no-edit --signoff --abort --continue --skip --quit --ff --allow-empty
        flags: { -m --mainline -X --strategy-option: data, --strategy: *strategy }
        operands: data
      rebase:
        effect: write
        shallow: true
        switches: >-
          -i -q -v -f --interactive --quiet --verbose --force-rebase --abort --continue --skip --quit --root --keep-base
          --autosquash --no-autosquash --autostash --no-autostash --update-refs --rebase-merges --no-verify --no-ff --signoff
          --show-current-patch --committer-date-is-author-date
        flags:
          --onto -X --strategy-option: data
          -s --strategy: *strategy
          -x --exec: &runs { kind: command, opaque: it runs another program }
        operands: data
      worktree:
        effect: send
        switches: -f -d --force --detach
        flags: { -b -B: data }
        subcommands: { list: { <<: *query, switches: -v -z --porcelain --verbose } }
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
        switches: >-
          -u -f -d -n -q -v --set-upstream --force --force-with-lease --force-if-includes --delete --dry-run --quiet --verbose
          --all --tags --follow-tags --atomic --porcelain --progress --no-verify
        flags: { -o --push-option: text, --repo: any, --receive-pack --exec: *runs }
        operands: [any, data]
      fetch:
        effect: send
        switches: -p -t -f -q -v --all --prune --prune-tags --tags --no-tags --force --quiet --verbose --dry-run --unshallow
        flags: { --depth --deepen --shallow-since -j --jobs: data, --upload-pack: *runs }
        operands: [any, data]
      pull:
        effect: send
        switches: -p -q -v --all --prune --tags --quiet --verbose --rebase --no-rebase --ff --no-ff --ff-only --no-edit --autostash
        flags: { --depth -X: data, -r: *optional, -s --strategy: *strategy, --upload-pack: *runs }
        operands: [any, data]
      ls-remote:
        effect: send
        switches: -t -q --heads --tags --refs --symref --quiet --exit-code --get-url
        flags: { --upload-pack --exec: *runs }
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
          get-url: { effect: read, switches: --push --all, operands: data }
          add set-url: { effect: send, opaque: it changes where a later push goes, operands: [data, any] }
      bisect submodule filter-branch difftool mergetool send-email archive instaweb daemon credential hook for-each-repo:
        effect: send
        opaque: it can run another program
