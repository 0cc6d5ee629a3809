import { unescape as percentDecoded } from 'node:querystring';
import type { JSONRPCRequest } from '@modelcontextprotocol/client';
import { LRUCache } from 'lru-cache';
import { isObject, type JsonObject } from '../../../util/json.js';
import type { Session } from '../../index.js';

const TOOL = 'resources/read';
/** These reach outside the server even with a host of one word, such as a bucket. So does any that is joined with `+`. */
const NETWORK_SCHEME =
  /\+|^(?:https?|s?ftps?|tftp|wss?|ssh|scp|rsync|git|svn|hg|smb|cifs|nfs|(?:web)?davs?|s3[an]?|gs|gcs|az|azure|abfss?|wasbs?|adl|oss|r2|b2|(?:web)?hdfs|hf|ip[fn]s|oci|docker|ldaps?|gopher|dict|telnet|tcp|udp|unix|postgres(?:ql)?|mysql|mongodb|rediss?|jdbc):$/;
const OWN_FILE_TEMPLATE = /^(file:\/\/(?!localhost\/)[\w-]+)\/\{\w+\}$/i;

/** Some hosts let the model choose a resource's address, which can carry data out as a fetch can, or name any file. */
export class Resources {
  readonly #listed = new LRUCache<string, true>({ max: 50_000 });
  readonly #ownFolders = new LRUCache<string, true>({ max: 1000 });

  learn(resources: unknown): void {
    for (const resource of Array.isArray(resources) ? resources : [])
      if (isObject(resource) && typeof resource.uri === 'string') this.#listed.set(resource.uri, true);
  }

  /** A template such as `file://documents/{name}` has a host of the server's own, and names no file of this machine. */
  learnTemplates(templates: unknown): void {
    for (const template of Array.isArray(templates) ? templates : []) {
      const [, folder] = OWN_FILE_TEMPLATE.exec(isObject(template) ? String(template.uriTemplate) : '') ?? [];
      if (folder) this.#ownFolders.set(folder, true);
    }
  }

  /** Throws `Refusal` if a request names a file, or an address outside the server that it did not list, and that may not be read. */
  async authorize({ method, params }: JSONRPCRequest, session: Session, signal: AbortSignal): Promise<void> {
    if (method !== TOOL && method !== 'resources/subscribe') return;
    const args = this.#argumentsFor(String(params?.uri));
    if (!args) return;
    const { call } = await session.authorize(TOOL, args, { signal });
    // The proxy reports the resource as content, as it does any other.
    await session.result(call, {});
  }

  #argumentsFor(uri: string): JsonObject | undefined {
    if (this.#ownFolders.has(uri.replace(/\/\w[\w.-]*$/, ''))) return undefined;
    const url = URL.canParse(uri) ? new URL(uri) : undefined;
    if (url?.protocol === 'file:' || /^file:|^[/~.]/i.test(uri)) return { path: filesMeantBy(uri, url) };
    return this.#listed.has(uri) || (url && isServersOwn(uri, url)) ? undefined : { uri };
  }
}

/** As `notes://42` is. It has no host name, holds no other address, and does not climb. */
function isServersOwn(uri: string, { protocol, host, username }: URL): boolean {
  const rest = percentDecoded(uri.slice(uri.indexOf(':') + 1));
  return (
    !NETWORK_SCHEME.test(protocol) &&
    !username &&
    !/[.:]|^localhost$/i.test(host) &&
    !/:\/|\.\.[/\\]|^\/\/\//.test(rest)
  );
}

/** Some servers parse the URL. Others cut off its scheme, so that `#` and `?` are part of the path, and a host is a folder. */
function filesMeantBy(uri: string, url: URL | undefined): string[] {
  const rest = uri.replace(/^\s*file:(?:\/\/(?:localhost(?=\/))?)?/i, '');
  // A server that parses it may ignore the host.
  const parsed = url ? [percentDecoded(url.pathname)] : [];
  const paths = [...parsed, percentDecoded(rest), ...(rest.includes('%') && /[#?]|\.\./.test(rest) ? [rest] : [])];
  // The server was started in this folder.
  return [...new Set(paths)].map((path) => (/^[/~]/.test(path) ? path : `${process.cwd()}/${path}`));
}
