import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const ENCODING = 'base64url';

export function newSealKey(): string {
  return randomBytes(32).toString(ENCODING);
}

/** Encrypts secrets that must be stored for a while, so that no journal, free page or search of the files shows them. */
export class Seal {
  readonly #key: Buffer;

  constructor(key: string) {
    this.#key = Buffer.from(key, ENCODING);
  }

  close(text: string): string {
    const nonce = randomBytes(12);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    const body = Buffer.concat([cipher.update(text), cipher.final()]);
    return [nonce, cipher.getAuthTag(), body].map((part) => part.toString(ENCODING)).join('.');
  }

  open(sealed: string): string {
    const [nonce, tag, body] = sealed.split('.').map((part) => Buffer.from(part, ENCODING)) as [Buffer, Buffer, Buffer];
    const decipher = createDecipheriv(CIPHER, this.#key, nonce, { authTagLength: 16 }).setAuthTag(tag);
    return Buffer.concat([decipher.update(body), decipher.final()]).toString();
  }
}
