# Programs that read and change files. docs/shell.md describes the format.
# A flag that is not listed makes its command opaque. One that takes a value in GNU's tool and none in BSD's is `local`.
programs:
  echo: &inert { effect: read, operands: data }
  "true": *inert
  "false": *inert
  ":": *inert
  pwd: *inert
  sleep: *inert
  seq: *inert
  expr: *inert
  basename: *inert
  dirname: *inert
  tr: *inert
  which: *inert
  type: *inert
  uname: *inert
  whoami: *inert
  id: *inert
  nproc: *inert
  printenv: *inert
  ps: *inert
  date:
    effect: read
    switches: -u -R -j --utc --rfc-email --iso-8601 --rfc-3339=
    flags:
      -d --date -v: { kind: data, dashed: true }
      -I: { kind: data, attached: true }
      -f --file -r --reference: input
      -s --set: { kind: data, opaque: it sets the clock }
    operands: { kind: data, only: '^\+' }
  test: &test
    effect: read
    shallow: true
    flags:
      -- ! ( ) ] = == != -a -o -eq -ne -lt -le -gt -ge -nt -ot -ef: switch
      -n -z: data
      # zsh evaluates it as arithmetic, which can run a command.
      -t: { kind: data, only: '^\d+$' }
      -e -f -d -r -w -x -s -L -h -p -S -b -c -O -G: input
      -v -R: { kind: data, only: '^\w+$' }
    operands: { kind: local, only: '^[^\[]*$' }
  "[": *test

  rev: &reader { effect: read, shallow: true, operands: input }
  cat: { <<: *reader, switches: -A -b -e -E -n -s -t -T -u -v --number --number-nonblank --show-all --show-ends --squeeze-blank }
  tac: { <<: *reader, switches: -b -r, flags: { -s --separator: data } }
  nl: { <<: *reader, switches: -p, flags: { -b -d -f -h -i -l -n -s -v -w: data } }
  head: { <<: *reader, switches: -<n> -q -v -z --quiet --verbose, flags: { -n --lines -c --bytes: data } }
  tail:
    <<: *reader
    switches: -<n> -f -F -q -r -v -z --follow --retry --quiet --verbose
    flags: { -n --lines -c --bytes -s --pid: data }
  wc: { <<: *reader, switches: -c -l -m -w -L --bytes --lines --chars --words --max-line-length }
  cut:
    <<: *reader
    switches: -n -s -z --complement --only-delimited
    flags: { -b -c -d -f --bytes --characters --delimiter --fields --output-delimiter: data }
  paste: { <<: *reader, switches: -s -z --serial, flags: { -d --delimiters: data } }
  column: { <<: *reader, switches: -t -x --table, flags: { -s -c -o -N --separator: data } }
  fold: { <<: *reader, switches: -b -s --spaces, flags: { -w --width: data } }
  comm: { <<: *reader, switches: -1 -2 -3 -z }
  cmp: { <<: *reader, switches: -b -l -s --quiet --silent --verbose, flags: { -i -n: data } }
  od:
    <<: *reader
    switches: -a -b -c -d -o -v -x
    flags: { -A -j -N -t: data, -w: &optional { kind: data, attached: true } }
  hexdump: { <<: *reader, switches: -b -c -C -d -o -v -x, flags: { -n -s -e: data, -f: input } }
  strings: { effect: read, switches: -<n> -a -f, flags: { -n -t -e: data }, operands: { kind: input, only: '^[^@]' } }
  base64: { <<: *reader, switches: -d -D --decode, flags: { -w --wrap -b: data, -o --output: output, -i: input } }
  md5sum: &checksum { <<: *reader, switches: -b -t -z --binary --text --tag }
  sha1sum: *checksum
  sha256sum: *checksum
  sha512sum: *checksum
  shasum: { <<: *checksum, flags: { -a --algorithm: data } }
  stat: { <<: *reader, switches: -L -t -x --dereference --terse, flags: { -c --format --printf: data, -f: input } }
  file: { <<: *reader, switches: -b -i -I -h -k -L --brief --mime --mime-type --mime-encoding --dereference }
  realpath: { <<: *reader, switches: -e -m -q -s -L -P, flags: { --relative-to --relative-base: input } }
  readlink: { <<: *reader, switches: -e -f -m -n -q --canonicalize }
  df: { <<: *reader, switches: -a -h -H -i -k -l -m -P -T --human-readable --total --output, flags: { -B -t -x: data } }
  uniq:
    effect: read
    switches: -c -d -D -i -u -z --count --repeated --ignore-case --unique
    flags: { -f -s -w: data }
    operands: [input, output]
  xxd:
    effect: read
    switches: -a -b -e -i -p -r -u -ps -plain
    flags: { -c -g -l -s -o: data }
    operands: [input, output]
  sort:
    <<: *reader
    switches: >-
      -b -c -C -d -f -g -h -i -m -M -n -r -R -s -u -V -z --check --ignore-case --numeric-sort --general-numeric-sort
      --human-numeric-sort --version-sort --reverse --stable --unique
    flags:
      -k --key -t --field-separator -S --buffer-size --parallel: data
      -o --output -T --temporary-directory: output
      --random-source: input
      --files0-from: &listed { kind: input, opaque: it takes the names of files from a file }
      --compress-program: &runs { kind: command, opaque: it runs another program }
  diff:
    effect: read
    follows: true
    switches: >-
      -a -b -B -c -d -E -i -N -p -q -r -s -t -u -w -y -Z --brief --recursive --new-file --unified --context --side-by-side --text
      --color --minimal --ignore-case --ignore-all-space --ignore-space-change --ignore-blank-lines --ignore-trailing-space
      --strip-trailing-cr --suppress-common-lines --report-identical-files
    operands: input
    flags:
      --no-dereference: { kind: switch, implies: { follows: false } }
      -U -C -I -x --exclude -L --label -W --width -F -D -S: data
      -X --exclude-from --from-file --to-file: input
  jq:
    effect: read
    shallow: true
    switches: >-
      -r -j -c -n -e -s -S -R -C -M -a --raw-output --join-output --compact-output --null-input --exit-status --slurp
      --sort-keys --raw-input --tab --version --color-output --monochrome-output --ascii-output
    flags:
      --indent: { kind: data, only: '^\d$' }
      # These take a name and then a value, which is read as one more operand.
      --arg --argjson:
        kind: data
        only: '^\w+$'
        implies:
          operands: &filter { kind: local, only: '^(?![^]*\b(?:(?:import|include)\s*["#@]|modulemeta))' }
    operands: [{ <<: *filter, kind: data }, input]

  ls:
    effect: read
    shallow: true
    switches: >-
      -1 -a -A -b -B -c -C -d -e -f -F -g -G -h -H -i -k -l -m -n -N -o -O -p -q -Q -r -R -s -S -t -u -U -v -x -X -Z -@ --all
      --almost-all --classify --color --directory --full-time --group-directories-first --human-readable --inode --recursive
      --reverse --size
    flags:
      --ignore --hide --sort --time --time-style --format --block-size: data
      -I -T -w: local
      -L --dereference: &follows { kind: switch, opaque: it follows symlinks that it finds }
    operands: input
    default: .
  du:
    effect: read
    shallow: true
    switches: -a -b -c -h -k -m -s -S -x --all --apparent-size --bytes --human-readable --inodes --summarize --time --total
    flags:
      -d --max-depth -B -t --exclude: data
      -X --exclude-from: input
      --files0-from: *listed
      -L --dereference: *follows
    operands: input
    default: .
  tree:
    effect: read
    shallow: true
    switches: -a -d -f -i -s -h -p -t -r -C -F -J -n --dirsfirst --noreport --gitignore --prune --du
    flags: { -L -I -P --filelimit --charset: data, -o: output }
    operands: input
    default: .
  grep: &grep
    effect: read
    switches: >-
      -<n> -a -b -c -E -F -G -h -H -i -I -l -L -n -o -P -q -s -T -U -v -w -x -z -Z --text --binary --byte-offset --count
      --extended-regexp --fixed-strings --basic-regexp --perl-regexp --no-filename --with-filename --ignore-case
      --files-with-matches --files-without-match --line-number --line-buffered --only-matching --quiet --silent --no-messages
      --invert-match --word-regexp --line-regexp --null --null-data --no-group-separator --version
    flags:
      -e --regexp: &pattern { kind: data, dashed: true, implies: { operands: input } }
      -f --file: { kind: input, implies: { operands: input } }
      -r --recursive: { kind: switch, implies: { default: . } }
      -d --directories: { kind: data, implies: { default: . } }
      -R --dereference-recursive: { <<: *follows, implies: { default: ., follows: true } }
      -S: &searches-links { <<: *follows, implies: { follows: true } }
      -A -B -C -m -D --after-context --before-context --context= --max-count: { kind: data, only: '^\w+$' }
      --include --exclude --exclude-dir --label --binary-files --devices --group-separator: data
      --color --colour: *optional
      --exclude-from: input
    operands: [data, input]
  egrep: *grep
  fgrep: *grep
  rg:
    effect: read
    filter: true
    switches: >-
      -a -b -c -F -H -i -I -l -n -N -o -p -P -q -s -S -u -U -v -w -x -0 -. --text --binary --byte-offset --count --count-matches
      --fixed-strings --with-filename --no-filename --ignore-case --case-sensitive --smart-case --files-with-matches
      --files-without-match --line-number --no-line-number --column --only-matching --pretty --pcre2 --quiet --unrestricted
      --multiline --multiline-dotall --invert-match --word-regexp --line-regexp --null --hidden --ignore --no-ignore
      --no-ignore-vcs --heading --no-heading --no-messages --no-config --json --vimgrep --stats --trim --passthru --type-list
      --max-columns-preview --line-buffered --version
    flags:
      -e --regexp: *pattern
      -f --file: { kind: input, implies: { operands: input, filter: false } }
      --files: { kind: switch, implies: { operands: input, shallow: true } }
      -A -B -C -m -M -d -j -E -g -t -T -r: data
      --after-context --before-context --context --max-count --max-columns --max-depth --max-filesize: data
      --glob --iglob --type --type-not --type-add --replace --color --colors --sort --sortr --encoding: data
      --threads --engine= --maxdepth --type-clear --pre-glob --dfa-size-limit --regex-size-limit --generate: data
      --context-separator --field-context-separator --field-match-separator --path-separator --hyperlink-format: data
      --ignore-file: input
      -L --follow: *searches-links
      --pre --hostname-bin: *runs
    operands: [data, input]
    default: .
  find:
    effect: read
    shallow: true
    switches: >-
      -- ! ( ) , -P -H -E -a -o -and -or -not -print -print0 -prune -quit -ls -empty -depth -xdev -mount -true -false
      -readable -writable -executable -daystart -nouser -nogroup
    flags:
      -name -iname -path -ipath -wholename -regex -iregex -regextype -lname -type -xtype -size -user -group: data
      -perm: { kind: data, dashed: true }
      -maxdepth -mindepth -mtime -mmin -atime -amin -ctime -cmin -newermt -links -inum -printf: data
      -newer -anewer -cnewer -samefile: input
      -fprint -fprint0 -fls: output
      -delete: { kind: switch, implies: { effect: write } }
      -exec -execdir -ok -okdir: { kind: program, implies: { shallow: false } }
      -L -follow: *searches-links
    operands: path
    default: .
  sed:
    effect: read
    shallow: true
    switches: -n -E -r -s -u -z --quiet --silent --regexp-extended --separate --null-data --posix --sandbox --version
    flags:
      -e --expression: { kind: sed, implies: { operands: path } }
      -f --file: { kind: input, opaque: it runs a script from a file, implies: { operands: path } }
      -i: { <<: &backup { kind: suffix, only: '^[\w.~-]*$', implies: { effect: write } }, attached: true }
      --in-place=: *backup
      --in-place: { kind: switch, implies: { effect: write } }
    operands: [sed, path]
  awk: &awk
    effect: read
    shallow: true
    ordered: true
    switches: --version
    flags:
      -F -v: data
      -f: { kind: input, opaque: it runs a script from a file, implies: { operands: input } }
    operands: [awk, { kind: input, only: '^(?!/inet)' }]
  gawk: *awk
  mawk: *awk

  tee: { effect: write, switches: -a -i --append, operands: output }
  mkdir: { effect: write, switches: -p -v --parents --verbose, flags: { -m --mode: data }, operands: path }
  rmdir: { effect: write, switches: -p -v --parents --verbose --ignore-fail-on-non-empty, operands: path }
  rm: { effect: write, switches: -d -f -i -I -r -R -v --dir --force --recursive --verbose, operands: path }
  touch:
    effect: write
    switches: -a -c -h -m --no-create
    flags: { -d --date -t: data, -r --reference: input }
    operands: path
  truncate: { effect: write, switches: -c, flags: { -s --size: data, -r --reference: input }, operands: path }
  chmod:
    effect: write
    switches: -c -f -R -v --changes --recursive --verbose
    flags:
      -x -w -r: { kind: switch, implies: { operands: path } }
      --reference: { kind: input, implies: { operands: path } }
    operands: [{ kind: data, only: '^(?:[0-7]+|[-+=,ugoarwxXst]+)$' }, path]
  cp:
    effect: write
    switches: >-
      -R -a -p -f -i -n -u -v -d -P -T --recursive --archive --force --no-clobber --update --verbose
      --no-dereference --no-target-directory
    flags:
      -L --dereference: *searches-links
      # To BSD cp it means -RL.
      -r: { kind: switch, implies: { follows: true } }
      --preserve --no-preserve=: *optional
      -t --target-directory: &into { kind: path, opaque: it writes files that it does not name }
    operands: input
    last: path
  mv:
    effect: write
    switches: -f -i -n -u -v -T --force --no-clobber --update --verbose --no-target-directory
    flags: { -t --target-directory: *into }
    operands: path
    last: path
  ln:
    effect: write
    opaque: a new link changes where other paths lead
    operands: path
  tar:
    effect: send
    opaque: the archive or its flags decide what is written and run
    # Any other cluster of flags may hold an h.
    follows: true
    subcommands:
      -cf -czf -cjf -cJf -cvf -czvf -zcf -zcvf cf czf cjf cJf cvf czvf zcf zcvf:
        effect: write
        switches: -z -j -J -v -p
        flags: &tar-flags
          -C --directory: directory
          --exclude: data
          -h --dereference: *searches-links
          -T --files-from: *listed
          -I --use-compress-program --to-command: *runs
        # An archive with a colon in its name is on another machine.
        operands: [{ kind: output, only: '^[^:]*$' }, { kind: input, only: '^[^@]' }]
      -tf -tzf -tvf -tzvf -tvzf tf tzf tvf tzvf tvzf:
        effect: read
        switches: -z -j -J -v
        flags: *tar-flags
        operands: [{ kind: input, only: '^[^:]*$' }, data]
  gzip:
    effect: write
    switches: -1 -9 -f -k -n -q -r -v --force --keep --no-name --quiet --recursive --verbose --fast --best
    flags:
      -S --suffix: { kind: suffix, only: '^[\w.]+$' }
      -d --decompress: { kind: switch, implies: { opaque: &unpacks it writes files that it does not name } }
      -c --stdout -l --list -t --test: &prints { kind: switch, implies: { operands: input, opaque: false } }
    operands: path
  gunzip:
    effect: write
    opaque: *unpacks
    switches: -f -k -q -v --force --keep --quiet --verbose
    flags: { -c --stdout -l --list -t --test: *prints }
    operands: path
  zip:
    effect: send
    follows: true
    switches: -r -q -j -u -X -0 -1 -9 --recurse-paths --quiet --junk-paths
    flags:
      -x --exclude: any
      -y --symlinks: { kind: switch, implies: { follows: false } }
      -@ --names-stdin: { kind: switch, opaque: it takes the names of files from its input }
  cpio: { effect: send, opaque: it takes the names of files from its input }
  unzip: { effect: write, opaque: the archive decides which files are written, flags: { -d: path }, operands: [input, data] }
  patch: { effect: write, opaque: the patch decides which files are written, flags: { -i --input: input, -p: data } }
