import { MINUTE_MS } from '@toolbooth/contracts';
import { z } from 'zod';
import type { ProviderApi } from '../core/provider-http.js';
import { readGoogleError } from '../shared/google-error.js';
import { maybeText } from '../shared/reply-fields.js';

const translation = z.object({ translatedText: z.string(), detectedSourceLanguage: maybeText });

export const translateReply = z.object({ data: z.object({ translations: z.tuple([translation]) }) });

export const api: ProviderApi = {
  baseUrl: 'https://translation.googleapis.com',
  authorize: (key) => ({ query: { key } }),
  classify(response) {
    if (response.status !== 400 && response.status !== 403) return undefined;
    const { message, isBadKey } = readGoogleError(response);
    if (/user rate limit exceeded/i.test(message)) return response.rateLimited(MINUTE_MS);
    if (/daily limit exceeded/i.test(message)) return 'quota_spent';
    if (isBadKey || response.status === 403) return 'key_rejected';
    if (/^(invalid value|bad language pair)/i.test(message)) {
      return response.failure(
        'request_refused',
        'It cannot translate between those languages. Check source and target.',
      );
    }
    return undefined;
  },
};
