import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

interface SealingKey {
  id: string;
  bytes: Buffer;
}

function deriveKey(masterKey: string): SealingKey {
  const derived = Buffer.from(hkdfSync('sha256', masterKey, '', 'toolbooth sealing', 38));
  return { bytes: derived.subarray(0, 32), id: derived.subarray(32).toString('base64url') };
}

/**
 * Encrypts secrets for storage, as `<key id>.<nonce, tag and text>`. `owner` names the row, so a sealed secret
 * that is copied to another row does not open.
 */
export class Sealer {
  private readonly current: SealingKey;
  private readonly keys: SealingKey[];

  constructor(settings: { TOOLBOOTH_MASTER_KEY: string; TOOLBOOTH_OTHER_MASTER_KEYS: string[] }) {
    this.current = deriveKey(settings.TOOLBOOTH_MASTER_KEY);
    this.keys = [this.current, ...settings.TOOLBOOTH_OTHER_MASTER_KEYS.map(deriveKey)];
  }

  /** How everything sealed under the current master key begins. */
  get currentPrefix(): string {
    return `${this.current.id}.`;
  }

  seal(secret: string, owner: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.current.bytes, nonce).setAAD(Buffer.from(owner));
    const text = Buffer.concat([cipher.update(secret), cipher.final()]);
    return this.currentPrefix + Buffer.concat([nonce, cipher.getAuthTag(), text]).toString('base64url');
  }

  open(sealed: string, owner: string): string {
    const [keyId, body = ''] = sealed.split('.');
    const key = this.keys.find(({ id }) => id === keyId);
    if (!key)
      throw new Error('A secret was sealed under another master key. Add it to TOOLBOOTH_OTHER_MASTER_KEYS.');
    const bytes = Buffer.from(body, 'base64url');
    const decipher = createDecipheriv(CIPHER, key.bytes, bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    })
      .setAAD(Buffer.from(owner))
      .setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    return Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
      decipher.final(),
    ]).toString();
  }
}
