import type { IncomingHttpHeaders } from 'node:http';
import { ToolboothError } from '@toolbooth/contracts';

/** The key or token of a request. The scheme's case does not matter, and a bare key does as well. */
export function bearerSecretOf({
  authorization,
  'x-api-key': apiKey,
}: IncomingHttpHeaders): string | undefined {
  return authorization?.replace(/^bearer(\s+|$)/i, '') || String(apiKey ?? '') || undefined;
}

export function missingKey(): ToolboothError {
  return new ToolboothError(
    'missing_api_key',
    'Send an API key, as "Authorization: Bearer <key>" or as "X-API-Key: <key>".',
  );
}
