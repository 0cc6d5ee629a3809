import type { GrantOffer } from '../schema/explanation.js';
import type { KeyInfo } from '../schema/signed.js';
import { get, request } from './api.js';

/** This browser's signing key. Its private half can be used here, and can never be read. */
export interface BrowserKey {
  /** The public half, as `zonegate console --enroll` takes it. */
  point: string;
  /** Absent until the user's own key has enrolled this one. */
  submit?: ((drafts: GrantOffer[]) => Promise<unknown>) | undefined;
}

function settled<Result>(pending: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    pending.onsuccess = () => resolve(pending.result);
    pending.onerror = () => reject(pending.error);
  });
}

async function keyPair(renew: boolean): Promise<CryptoKeyPair> {
  const opening = indexedDB.open('zonegate');
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
  const database = await settled(opening);
  const keys = (): IDBObjectStore => database.transaction('keys', 'readwrite').objectStore('keys');
  let pair: CryptoKeyPair | undefined = await settled(keys().get('signing'));
  if (!pair || renew) {
    pair = await crypto.subtle.generateKey({ name: 'ECDSA', namedCurve: 'P-256' }, false, ['sign']);
    await settled(keys().put(pair, 'signing'));
  }
  database.close();
  return pair;
}

export async function browserKey(renew = false): Promise<BrowserKey> {
  const { publicKey, privateKey } = await keyPair(renew);
  const { x, y } = await crypto.subtle.exportKey('jwk', publicKey);
  const { audience, keys } = await get<{ audience: string; keys: KeyInfo[] }>('keys');
  const enrolled = keys.find(({ key }) => key.kty === 'EC' && key.x === x && key.y === y);
  if (enrolled?.revokedAt) return browserKey(true);

  function sign({ claims, seconds }: GrantOffer): Promise<string> {
    const iat = Math.floor(Date.now() / 1000);
    const standard = { iss: enrolled?.id, aud: audience, jti: crypto.randomUUID(), iat, exp: iat + seconds };
    return signGrant(privateKey, { ...claims, ...standard });
  }
  async function submit(drafts: GrantOffer[]): Promise<unknown> {
    const [grant, approval] = await Promise.all(drafts.map(sign));
    return request('POST', 'grants', { grant, approval });
  }
  return { point: `p256:${x}.${y}`, submit: enrolled && submit };
}

function base64url(bytes: Uint8Array): string {
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
}

async function signGrant(key: CryptoKey, claims: object): Promise<string> {
  const utf8 = new TextEncoder();
  const parts = [{ alg: 'ES256', typ: 'zonegate-grant+jwt' }, claims];
  const signed = parts.map((part) => base64url(utf8.encode(JSON.stringify(part)))).join('.');
  const signature = await crypto.subtle.sign({ name: 'ECDSA', hash: 'SHA-256' }, key, utf8.encode(signed));
  return `${signed}.${base64url(new Uint8Array(signature))}`;
}
