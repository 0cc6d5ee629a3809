# Programs that read and change files. docs/shell.md describes the format.
# Every short flag that takes a value is listed, since a flag that is not listed is read as a switch.
# So is every long one of a program that searches its `default`, or the value would pass for the folder to search.
programs:
  echo: &inert { effect: read, operands: data }
  "true": *inert
  "false": *inert
  ":": *inert
  exit: *inert
  break: *inert
  continue: *inert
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
    flags:
      -d --date -v: data
      -I: { kind: data, attached: true }
      -f --file -r --reference: input
      -s --set: { kind: data, opaque: it sets the clock }
    operands: { kind: data, only: '^\+' }
  test: &test
    effect: read
    shallow: true
    flags:
      -- ! ( ) ] = == != -a -o -eq -ne -lt -le -gt -ge -nt -ot -ef: switch
      -n -z -t: data
      -e -f -d -r -w -x -s -L -h -p -S -b -c: input
      -v -R: { kind: data, only: '^\w+$' }
    operands: { kind: local, only: '^[^\[]*$' }
  "[": *test

  cat: &reader { effect: read, shallow: true, operands: input }
  tac: { <<: *reader, flags: { -s --separator: data } }
  rev: *reader
  nl: { <<: *reader, flags: { -b -d -f -h -i -l -n -s -v -w: data } }
  head: { <<: *reader, flags: { -n --lines -c --bytes: data } }
  tail: { <<: *reader, flags: { -n --lines -c --bytes -s --pid: data } }
  wc:
    <<: *reader
    flags:
      --files0-from: &listed { kind: input, opaque: it takes the names of files from a file }
  cut: { <<: *reader, flags: { -b -c -d -f --delimiter --fields --characters --output-delimiter: data } }
  paste: { <<: *reader, flags: { -d --delimiters: data } }
  column: { <<: *reader, flags: { -s -c -o -N: data } }
  fold: { <<: *reader, flags: { -w --width: data } }
  comm: *reader
  cmp: { <<: *reader, flags: { -i -n: data } }
  od: { <<: *reader, flags: { -A -j -N -t: data } }
  hexdump: { <<: *reader, flags: { -n -s -e: data, -f: input } }
  strings: { effect: read, flags: { -n -t -e: data }, operands: { kind: input, only: '^[^@]' } }
  base64: { <<: *reader, flags: { -w --wrap -b: data, -o --output: output, -i --input: input } }
  md5sum: &checksum
    <<: *reader
    flags:
      -a --algorithm: data
      -c --check: { kind: switch, opaque: it takes the names of files from a file }
  sha1sum: *checksum
  sha256sum: *checksum
  sha512sum: *checksum
  shasum: *checksum
  stat: { <<: *reader, flags: { -c --format --printf: data } }
  file:
    <<: *reader
    flags:
      -e -F -P: data
      -f --files-from -m --magic-file: *listed
      -C --compile: { kind: switch, opaque: it writes a file }
  realpath: *reader
  readlink: *reader
  df: { <<: *reader, flags: { -B -t -x: data } }
  uniq: { effect: read, flags: { -f -s -w: data }, operands: [input, output] }
  xxd:
    effect: read
    switches: -a -b -e -i -p -r -u -ps -plain
    flags: { -c -g -l -s -o: data }
    operands: [input, output]
  sort:
    <<: *reader
    flags:
      -k --key -t --field-separator -S --buffer-size --parallel: data
      -o --output -T --temporary-directory: output
      --random-source: input
      --files0-from: *listed
      --compress-program: &runs { kind: command, opaque: it runs another program }
  diff:
    effect: read
    follows: true
    operands: input
    flags:
      --no-dereference: { kind: switch, implies: { follows: false } }
      -U -C -I -x --exclude -L --label -W -F -D -S: data
      -X --exclude-from --from-file --to-file: input
  jq:
    effect: read
    shallow: true
    switches: >-
      -r -j -c -n -e -s -S -R -C -M -a --raw-output --join-output --compact-output --null-input --exit-status --slurp
      --sort-keys --raw-input --tab --version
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
    flags:
      --ignore --hide --sort --time-style --format: data
      -L --dereference: &follows { kind: switch, opaque: it follows symlinks that it finds }
    operands: input
    default: .
  du:
    effect: read
    shallow: true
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
    flags:
      -e --regexp: { kind: data, implies: { operands: input } }
      -f --file: { kind: input, implies: { operands: input } }
      -r --recursive: { kind: switch, implies: { default: . } }
      -d --directories: { kind: data, implies: { default: . } }
      -R --dereference-recursive: { <<: *follows, implies: { default: ., follows: true } }
      -S: &searches-links { <<: *follows, implies: { follows: true } }
      -A -B -C -m -D --after-context --before-context --context --max-count: { kind: data, only: '^\w+$' }
      --include --exclude --exclude-dir --label --binary-files --devices --group-separator -X: data
      --binary: switch
      --color --colour: { kind: data, attached: true }
      --exclude-from: input
    operands: [data, input]
  egrep: *grep
  fgrep: *grep
  rg:
    effect: read
    filter: true
    flags:
      -e --regexp: { kind: data, implies: { operands: input } }
      -f --file: { kind: input, implies: { operands: input, filter: false } }
      --files: { kind: switch, implies: { operands: input, shallow: true } }
      -A -B -C -m -M -d -j -E -g -t -T -r: data
      --after-context --before-context --context --max-count --max-columns --max-depth --max-filesize: data
      --glob --iglob --type --type-not --type-add --replace --color --colors --sort --sortr --encoding: data
      --threads --engine --maxdepth --type-clear --pre-glob --dfa-size-limit --regex-size-limit --generate: data
      --context-separator --field-context-separator --field-match-separator --path-separator --hyperlink-format: data
      --ignore-file: input
      --ignore: switch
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
      -name -iname -path -ipath -wholename -regex -iregex -regextype -lname -type -xtype -size -perm -user -group: data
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
      -i --in-place: { kind: data, attached: true, only: '^[\w.~-]*$', implies: { effect: write } }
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

  tee: { effect: write, operands: output }
  mkdir: { effect: write, flags: { -m --mode: data }, operands: path }
  rmdir: { effect: write, operands: path }
  rm: { effect: write, operands: path }
  touch: { effect: write, flags: { -d --date -t: data, -r --reference: input }, operands: path }
  truncate: { effect: write, flags: { -s --size: data, -r --reference: input }, operands: path }
  chmod:
    effect: write
    flags:
      -x -w -r: { kind: switch, implies: { operands: path } }
      --reference: { kind: input, implies: { operands: path } }
      -L: *follows
    operands: [{ kind: data, only: '^(?:[0-7]+|[-+=,ugoarwxXst]+)$' }, path]
  cp:
    effect: write
    switches: >-
      -r -R -a -p -f -i -n -u -v -d -P -T --recursive --archive --force --no-clobber --update --verbose
      --no-dereference --no-target-directory
    flags:
      -L --dereference: *searches-links
      --preserve --no-preserve: { kind: data, attached: true }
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
  gzip: &compressor { effect: write, flags: { -S --suffix: { kind: data, only: '^[\w.]+$' } }, operands: path }
  gunzip: *compressor
  zip:
    effect: send
    follows: true
    flags:
      -y --symlinks: { kind: switch, implies: { follows: false } }
      -@ --names-stdin: { kind: switch, opaque: it takes the names of files from its input }
  cpio: { effect: send, opaque: it takes the names of files from its input }
  unzip: { effect: write, opaque: the archive decides which files are written, flags: { -d: path }, operands: [input, data] }
  patch: { effect: write, opaque: the patch decides which files are written, flags: { -i --input: input, -p: data } }
