# Programs that fetch and send.
programs:
  curl:
    effect: read
    switches: >-
      -s -S -f -L -i -I -v -k -G -g -N -4 -6 -# --silent --show-error --fail --fail-with-body --location --include --head
      --verbose --insecure --get --globoff --compressed --no-buffer --no-progress-meter --progress-bar --http1.1 --http2
      --create-dirs --version
    flags:
      -m --max-time --connect-timeout --retry --retry-delay --max-redirs -r --range -A --user-agent -u --user: data
      -w --write-out: { kind: data, only: '^(?!@)(?![^]*%output)' }
      --url: &address { kind: url, scheme: http, only: '^[^{}]*$' }
      -x --proxy: &plain { kind: url, scheme: http }
      -e --referer: text
      -H --header: upload
      -b --cookie: { kind: data, only: '=' }
      -X --request: { kind: data, only: '^[A-Za-z]+$', implies: &sends { effect: send } }
      -d --data --data-binary --data-ascii --json -F --form: { kind: upload, implies: *sends }
      # With no = in it, any text before an @ is a name and the rest is a file.
      --data-urlencode: { kind: upload, only: '^[\w.-]*@|^[^@]*$|=', implies: *sends }
      --data-raw --form-string: { kind: text, implies: *sends }
      -T --upload-file: { kind: path, only: '^(?![-.]$)[^{}\[\]]*$', implies: *sends }
      -o --output -D --dump-header -c --cookie-jar: { kind: output, only: '^[^#]*$' }
      -O --remote-name: { kind: switch, implies: { operands: { <<: *address, kind: download } } }
      --cacert: input
      --mail-rcpt: { kind: email, implies: *sends }
      -K --config: { kind: input, opaque: it takes more flags from a file }
    operands: *address
  wget:
    effect: read
    switches: -q -v -c -S -4 -6 --quiet --verbose --no-verbose --continue --server-response --no-check-certificate --version
    flags:
      -T --timeout -t --tries -U --user-agent: data
      -n: { kind: data, only: '^[vc]$' }
      --header: text
      --spider: { kind: switch, implies: { operands: *plain } }
      -O --output-document: { kind: output, implies: { operands: *plain } }
      -o --output-file -a --append-output: output
      -P --directory-prefix: directory
      --method: { kind: data, implies: *sends }
      --post-data --body-data: { kind: text, implies: *sends }
      --post-file --body-file: { kind: path, implies: *sends }
      -i --input-file: { kind: input, opaque: it takes URLs from a file }
    operands: { <<: *plain, kind: download }
  ssh: &remote { effect: send, opaque: it reaches another machine and can run programs }
  scp: { <<: *remote, follows: true }
  sftp: *remote
  rsync:
    <<: *remote
    flags: { -L -k --copy-links --copy-dirlinks --copy-unsafe-links: { kind: switch, implies: { follows: true } } }
  nc: *remote
  ncat: *remote
  socat: *remote
  telnet: *remote

  sendmail: &sendmail
    effect: send
    stdin: mail
    switches: -t -i -v -oi -oem -odi -odb -bm --read-recipients --read-envelope-from
    # Replies and bounces go to the sender's address.
    flags: { -f -r --from: email, -F -a --account: data }
    operands: email
  msmtp: *sendmail
  mail: &mail
    effect: send
    stdin: mail
    switches: -v -n -E
    flags:
      -s --subject: text
      -c -b -r: email
      # A header to some versions, and an attachment to others.
      -a: path
      -A --attach: path
    operands: email
  mailx: *mail
  himalaya:
    effect: send
    stdin: mail
    flags: &himalaya-flags
      -a --account -f --folder -o --output -p --page -s --page-size: data
      -H --header: text
      -c --config: { kind: input, opaque: a configuration can run another program }
    subcommands:
      envelope:
        effect: send
        subcommands:
          list thread: &mailbox { effect: read, flags: *himalaya-flags, operands: data }
      folder account:
        effect: send
        subcommands: { list: *mailbox }
      flag: &filing { effect: write, flags: *himalaya-flags, operands: data }
      message template:
        effect: send
        stdin: mail
        subcommands:
          read thread: *mailbox
          copy move delete: *filing
          send write save forward: { effect: send, stdin: mail, flags: *himalaya-flags }
          reply edit mailto:
            effect: send
            stdin: mail
            flags: *himalaya-flags
            opaque: its recipients are not in the command
