import type { GrantOffer } from '../schema/explanation.js';
import type { Confirmation } from '../schema/memory-answers.js';
import type { KeyInfo, SignedType } from '../schema/signed.js';
import { get, mayChange, type Session, session, sidecarTime } from './api.js';

/** This browser's signing key. Its private half can be used here, and can never be read. */
export interface BrowserKey {
  /** The public half, as `zonegate console --enroll` takes it. */
  point: string;
  /** Absent until the user's own key has enrolled this one. */
  signer?: Signer | undefined;
}

export interface Signer {
  /** It may also sign a pack's grant, and confirm a record. */
  signsDrafts: boolean;
  signGrant(draft: GrantOffer): Promise<string>;
  signRecord(claims: Confirmation['claims']): Promise<string>;
}

function settled<Result>(pending: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    pending.onsuccess = () => resolve(pending.result);
    pending.onerror = () => reject(pending.error);
  });
}

/** A person's key is kept apart from the one that a link's session uses, which the owner enrolls by hand. */
type Slot = 'signing' | 'person';

async function inStore<Result>(work: (keys: IDBObjectStore) => IDBRequest<Result>): Promise<Result> {
  const opening = indexedDB.open('zonegate');
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
  const database = await settled(opening);
  return settled(work(database.transaction('keys', 'readwrite').objectStore('keys'))).finally(() => database.close());
}

const storedPair = (slot: Slot): Promise<CryptoKeyPair | undefined> => inStore((keys) => keys.get(slot));

const newPair = (): Promise<CryptoKeyPair> =>
  crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, false, ['sign']);

async function store(slot: Slot, pair: CryptoKeyPair): Promise<CryptoKeyPair> {
  await inStore((keys) => keys.put(pair, slot));
  return pair;
}

const publicHalfOf = ({ publicKey }: CryptoKeyPair): Promise<JsonWebKey> => crypto.subtle.exportKey('jwk', publicKey);

/** The RFC 7638 thumbprint. */
async function idOf(pair: CryptoKeyPair): Promise<string> {
  const { crv, kty, x, y } = await publicHalfOf(pair);
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(JSON.stringify({ crv, kty, x, y })));
  return base64url(new Uint8Array(digest));
}

/** Offers a sign-in this browser's key, and a new one in case that is revoked or another person's. Keeps the one that it takes. */
export async function bindKey(signIn: (keys: JsonWebKey[]) => Promise<Session>): Promise<Session> {
  const [held, spare] = [await storedPair('person'), await newPair()];
  const opened = await signIn(await Promise.all([...(held ? [held] : []), spare].map(publicHalfOf)));
  if (opened.key === (await idOf(spare))) await store('person', spare);
  return opened;
}

/** Nothing, if this tab cannot sign: it only reads, has plain HTTP, or someone else has signed in since its person did. */
export async function browserKey(renew = false): Promise<BrowserKey | undefined> {
  if (!mayChange() || !isSecureContext) return undefined;
  const bound = session()?.key;
  const held = renew ? undefined : await storedPair(bound ? 'person' : 'signing');
  if (bound && (!held || (await idOf(held)) !== bound)) return undefined;
  const pair = held ?? (await store('signing', await newPair()));
  const [{ x, y }, id] = [await publicHalfOf(pair), await idOf(pair)];
  const { audience, keys } = await get<{ audience: string; keys: KeyInfo[] }>('keys');
  const enrolled = keys.find((key) => key.id === id);
  if (enrolled?.revokedAt) return bound ? undefined : browserKey(true);

  const now = (): number => Math.floor(sidecarTime() / 1000);
  const sign = (typ: SignedType, claims: object): Promise<string> =>
    signJwt(pair.privateKey, typ, { ...claims, iss: id, aud: audience, jti: crypto.randomUUID(), iat: now() });
  const signer: Signer | undefined = enrolled && {
    signsDrafts: enrolled.owner || enrolled.purposes.includes('drafts'),
    signGrant: ({ claims, seconds }) => sign('zonegate-grant+jwt', { ...claims, exp: now() + seconds }),
    signRecord: (claims) => sign('zonegate-record+jwt', claims),
  };
  return { point: `p256:${x}.${y}`, signer };
}

function base64url(bytes: Uint8Array): string {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function signJwt(key: CryptoKey, typ: SignedType, claims: object): Promise<string> {
  const utf8 = new TextEncoder();
  const parts = [{ alg: 'ES256', typ }, claims];
  const signed = parts.map((part) => base64url(utf8.encode(JSON.stringify(part)))).join('.');
  const signature = await crypto.subtle.sign({ name: 'ECDSA', hash: 'SHA-256' }, key, utf8.encode(signed));
  return `${signed}.${base64url(new Uint8Array(signature))}`;
}
