/** The rows of the newest schema. Keys and indexes are in `migrations/`. Times are milliseconds since the epoch. */
export interface Tables {
  migrations: { version: number };
  settings: { name: string; value: string };
  /** Users' public keys. `ordinal` lets only one of two racing keys be the first. */
  keys: {
    id: string;
    ordinal: number;
    jwk: string;
    name: string;
    enrolled_at: number;
    enrolled_by: string | null;
    /** How many of its signatures were accepted, so that a revocation can tell if it has missed one. */
    signatures: number;
    /** 1 if it may sign anything. */
    owner: number;
    /** These two are JSON lists. */
    agents: string;
    purposes: string;
    /** For a browser key: whose it is, as JSON. */
    person: string | null;
    revoked_at: number | null;
  };
  tokens: {
    id: string;
    digest: string;
    scope: string;
    agent: string | null;
    /** In place of `agent`: names and groups, as a JSON list. */
    agents: string | null;
    /** For a sign-in to the console: the person as JSON, and the id of their browser key. */
    person: string | null;
    key: string | null;
    role: string | null;
    session: string | null;
    name: string | null;
    /** The token that made it. `unknown` is any host token of its agent. */
    made_by: string | null;
    created_at: number;
    expires_at: number | null;
    revoked_at: number | null;
  };

  /**
   * `changed` is the place in the agent's audit chain of the last change, which lets a sidecar catch up.
   * `live_until` starts as the expiry. Revocation and the last use bring it forward.
   */
  grants: {
    id: string;
    agent: string;
    issuer: string;
    jti: string;
    jwt: string;
    claims: string;
    spent: number;
    live_until: number;
    revoked_at: number | null;
    changed: number;
    /** For an approval: the grant that was remembered with it. */
    ends_with: string | null;
    /** For a group: what its agents' names start with. `agent` is then empty, and `changed` is from `group_changes`. */
    group_prefix: string | null;
  };
  /** One row, which counts the changes to grants for groups. */
  group_changes: { id: number; count: number };
  /** A running count of allowed calls: `before` the moment `at`, and the `total` after it. */
  tallies: { agent: string; tool: string; at: number; before: number; total: number };

  sessions: {
    agent: string;
    name: string;
    cwd: string | null;
    parent: string | null;
    /** Whom it serves, or empty. */
    subject: string;
    /** What it was asked and has read, as JSON or empty. */
    state: string;
    /** Each event raises it. */
    version: number;
  };
  /** `text` is redacted and cut short, and may be dropped. `digest` is that of a user's whole message. */
  events: {
    id: string;
    agent: string;
    session: string;
    at: number;
    type: string;
    source: string;
    call: string | null;
    digest: string | null;
    /** Empty if the text is in `packed`. Read it with `keptTextOf`. */
    text: string | null;
    packed: Uint8Array | null;
  };
  /** Checked calls, until their results come. `detail` holds the arguments, to tell an echo from news. */
  calls: {
    agent: string;
    session: string;
    call: string;
    tool: string;
    hash: string;
    /** Of the last call under this id: `allowed`, `refused`, or `observed` if it ran in observe mode. */
    state: string;
    detail: string;
    at: number;
    /** The ids of the grants that it has spent a use of, separated by spaces. */
    paid: string;
    /** How many results are still to come under this id. */
    running: number;
    /** 1 if they could belong to different calls. */
    shared: number;
  };
  /** Positive evidence, by the digest of a value's name. `record` is the record, grant or source that it ends with, or empty. */
  vouches: { key: string; origin: string; record: string; expires_at: number };
  /** What the agent wrote down of D2: a value's short digest, a number for its source or 0, its first event, and the last day on which it was seen. */
  untrusted: { digest: number; source: number; event: string; seen: number };
  /** What it only read, as blocks of `size` entries. `oldest` is the earliest day among them. */
  seen_blocks: { agent: string; node: number; version: number; size: number; oldest: number; bytes: Uint8Array };
  seen_versions: { agent: string; version: number };
  /** The numbers by which blocks name events. `recent` is 0 once retention has passed over the event's sightings. */
  readings: { agent: string; number: number; source: number; event: string; recent: number };
  /** The rows of trusted lists, as JSON, by the digest of a name. `record` is the signed record of a contact, or empty. */
  row_names: { key: string; row: string; record: string; expires_at: number };
  /** Every event that named an address, link, channel or absolute path, by `domainFirst`. People read these; checks do not. */
  sightings: { agent: string; value: string; event: string };
  /** Relative paths that the user named before the session had a cwd. */
  unplaced_paths: { agent: string; session: string; event: string; at: number; paths: string };

  /**
   * One hash chain for each agent, and one under the empty name for the deployment. `hash` covers the
   * hash before it and the digest of `record`. `record` holds the digest of `body`, so a body can be dropped.
   */
  audit: {
    id: string;
    agent: string;
    seq: number;
    at: number;
    type: string;
    record: string;
    body: string | null;
    hash: string;
  };
  /** How far each reader of the log has come in each chain. */
  cursors: { reader: string; agent: string; seq: number };

  // The next three are made from the log, after the check has been answered.

  /** A row for each record of the log. A field that the record lacks is empty. */
  audit_entries: {
    id: string;
    agent: string;
    type: string;
    session: string;
    tool: string;
    /** The outcome, and whether the call ran all the same: see `review/ran.ts`. */
    decision: string;
    /** Their codes, as a JSON list. */
    reasons: string;
    hour: number;
  };
  /** The reasons, values and sources of each record, and the decision or grant that it is about. */
  audit_terms: {
    kind: string;
    term: string;
    id: string;
    /** As `ranMarkOf` gives it. */
    ran: number;
  };
  /** The number of decisions in each hour. */
  audit_counts: { hour: number; agent: string; tool: string; decision: string; reasons: string; count: number };

  /** A call that needs consent, from its first refusal at `opened` to its answer. `decision` is its latest refusal. */
  requests: {
    hash: string;
    opened: number;
    agent: string;
    decision: string;
    status: string;
    approval: string | null;
    /** The place in the chain of the last answer about this call, or 0. */
    answered: number;
    /** Set if that answer was the user's no. */
    rejected_at: number | null;
    /** How often the call was refused again while it waited. */
    repeats: number;
  };
  /** Waiting calls that hold secrets, encrypted. */
  sealed_calls: { hash: string; sealed: string; at: number };

  /**
   * Messages for receivers of the log. An `id` is the receiver's name, a colon, and the message's own id.
   * A finished message may stay for a week, and is never due, so that it is not queued twice.
   */
  deliveries: { id: string; payload: string; attempts: number; due: number; at: number };
  /** The OpenID Connect providers that the key `signer` named. At most one is not revoked. `terms` is JSON. */
  providers: { id: string; signer: string; terms: string; created_at: number; revoked_at: number | null };
  /** A person's login at the provider, by their token's id. It was last confirmed `at`, and is being asked about unless `asked_at` is 0. */
  logins: { token: string; sealed: string; at: number; asked_at: number };
  /** One-time links to the console. `host` may serve the console until the session that the link opens has ended. */
  console_links: { digest: string; host: string; scope: string; used: number; at: number };

  /** Ids sort by time. `serial` counts an agent's records. `detail` is JSON: what is shown, and never searched. */
  records: {
    id: string;
    agent: string;
    serial: number;
    state: string;
    authority: number;
    type: string;
    text: string;
    digest: string;
    key: string | null;
    scope: string;
    /** Whose it is, or empty. */
    subject: string;
    source: string;
    detail: string;
    created_at: number;
    expires_at: number;
    verified_at: number | null;
    revoked_at: number | null;
  };
  /** The ways to find a record: by a parent, source, session, destination, signature, issuer or disputed key. */
  record_links: { kind: string; value: string; agent: string; record: string };
  /** The full-text index of live records. `term` and `source` are short digests. */
  record_terms: { term: number; serial: number; weight: number; source: number };
  recalls: {
    id: string;
    agent: string;
    session: string;
    role: string;
    at: number;
    query: string | null;
    records: string;
  };
  /** Each record of each recall. */
  record_reads: { record: string; recall: string; agent: string; session: string; at: number };
  /** Quarantined sources. The empty source stands for a freeze of all the agent's writes. */
  memory_stops: { agent: string; source: string; at: number };
  /** The quarantines that keep a record out of recall. */
  record_holds: { record: string; source: string; agent: string };

  /** Every signed activation. With none, the bundle that ships with Zonegate is active. */
  policy_versions: { version: number; digest: string; signature: string; signer: string; activated_at: number };
  /** Users' bundles, as JSON. A version that rolls back shares the row of the one that it restores. */
  policy_bundles: { digest: string; bundle: string };

  /** The digest of each subject or address that was erased, so that a restore can erase it again. `agents` is a JSON list. */
  erasures: { digest: string; agents: string; at: number };

  /** When each guard last showed that one stage of its work runs. */
  check_ins: { agent: string; guard: string; stage: string; token: string; at: number };
  /** Digests of what the model handed to a scheduler or another agent: of its first words, and of all of them. */
  handoffs: { agent: string; opening: string; words: number; digest: string };
  /** Asks that a host has put to the user in its own prompt, until it tells what came of them. */
  open_asks: { agent: string; session: string; call: string; asker: string; decision: string };
}
