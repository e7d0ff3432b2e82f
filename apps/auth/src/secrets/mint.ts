import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';
import { API_KEY_PREFIX } from '@toolbooth/contracts';

export const prefixOf = {
  apiKey: API_KEY_PREFIX,
  accessToken: 'at-tb-v1-',
  session: 'session-',
  link: '',
};
type SecretKind = keyof typeof prefixOf;

const RANDOM_BYTES = 24;
const STAMP_LENGTH = 16;

/** What is stored in place of a secret. Secrets are random and long, so a fast hash is enough. */
export function hashOf(secret: string): string {
  return hash('sha256', secret, 'base64url');
}

/** Takes the same time wherever the two differ, and whatever their lengths. */
export function isSameSecret(given: string, known: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', known, 'buffer'));
}

/** Makes secrets that end in this installation's stamp, so that a made-up one is refused without a query. */
export class Mint {
  constructor(private readonly stampKey: string) {}

  issue(kind: SecretKind): string {
    const body = prefixOf[kind] + randomBytes(RANDOM_BYTES).toString('hex');
    return body + this.stamp(body);
  }

  isGenuine(kind: SecretKind, secret: string): boolean {
    return (
      secret.length === prefixOf[kind].length + 2 * RANDOM_BYTES + STAMP_LENGTH &&
      secret.startsWith(prefixOf[kind]) &&
      isSameSecret(secret.slice(-STAMP_LENGTH), this.stamp(secret.slice(0, -STAMP_LENGTH)))
    );
  }

  private stamp(body: string): string {
    return createHmac('sha256', this.stampKey).update(body).digest('hex').slice(0, STAMP_LENGTH);
  }
}
