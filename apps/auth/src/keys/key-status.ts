import type { ApiKey } from '../generated/client.js';

export function keyStatus(
  { revokedAt, disabled, expiresAt }: Pick<ApiKey, 'revokedAt' | 'disabled' | 'expiresAt'>,
  now: Date,
): 'active' | 'disabled' | 'expired' | 'revoked' {
  if (revokedAt) return 'revoked';
  if (disabled) return 'disabled';
  return expiresAt && expiresAt <= now ? 'expired' : 'active';
}
