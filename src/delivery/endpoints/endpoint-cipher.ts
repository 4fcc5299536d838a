import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Settings } from '../../platform/config/settings.js';

/** What is needed to send to an endpoint. It is only ever stored encrypted. */
export interface EndpointSecrets {
  /** The URL, including its credentials. */
  url: string;
  secret: string;
  /** Earlier secrets. Each also signs until its `until`, in Unix milliseconds. */
  retiring: { secret: string; until: number }[];
}

export interface EncryptedSecrets {
  sealed: string;
  key_id: string;
}

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

function deriveKey(setting: string): { id: string; key: Buffer } {
  const bytes = Buffer.from(hkdfSync('sha256', setting, '', 'tangguh endpoints', 40));
  return { id: bytes.toString('hex', 32), key: bytes.subarray(0, 32) };
}

/** Encrypts with `ENCRYPTION_KEY`, and decrypts with that or `ENCRYPTION_KEY_PREVIOUS`. */
@Injectable()
export class EndpointCipher {
  /** The ids of the keys that can decrypt, the current one first. */
  readonly keyIds: readonly string[];
  private readonly current: { id: string; key: Buffer };
  private readonly keys: Buffer[];

  constructor({ encryptionKey, previousEncryptionKey }: Settings) {
    this.current = deriveKey(encryptionKey);
    const all = [
      this.current,
      ...(previousEncryptionKey ? [deriveKey(previousEncryptionKey)] : []),
    ];
    this.keyIds = all.map(({ id }) => id);
    this.keys = all.map(({ key }) => key);
  }

  get currentKeyId(): string {
    return this.current.id;
  }

  /** The endpoint's id is authenticated too, so the result cannot be copied to another endpoint. */
  encrypt(endpointId: string, secrets: EndpointSecrets): EncryptedSecrets {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.current.key, nonce).setAAD(Buffer.from(endpointId));
    const text = [cipher.update(JSON.stringify(secrets)), cipher.final()];
    const sealed = Buffer.concat([nonce, ...text, cipher.getAuthTag()]).toString('base64');
    return { sealed, key_id: this.current.id };
  }

  /** Returns `undefined` if no configured key decrypts it. */
  decrypt(endpointId: string, sealed: string): EndpointSecrets | undefined {
    const bytes = Buffer.from(sealed, 'base64');
    for (const key of this.keys) {
      try {
        const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), {
          authTagLength: TAG_BYTES,
        });
        decipher.setAAD(Buffer.from(endpointId)).setAuthTag(bytes.subarray(-TAG_BYTES));
        const text = [decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()];
        return JSON.parse(Buffer.concat(text).toString()) as EndpointSecrets;
      } catch {
        continue;
      }
    }
    return undefined;
  }
}

export const UNREADABLE_SECRET =
  'its secret was encrypted with another ENCRYPTION_KEY: set that one as ENCRYPTION_KEY_PREVIOUS, or rotate the secret';
