import { z } from 'zod';
import type { ProviderApi } from '../core/provider-http.js';
import { readGoogleError } from '../shared/google-error.js';
import { maybeCount, maybeText } from '../shared/reply-fields.js';

export const MODEL_SETTING = 'TOOLBOOTH_GOOGLE_IMAGEN_MODEL';

const usage = z
  .object({
    promptTokenCount: maybeCount,
    candidatesTokenCount: maybeCount,
    thoughtsTokenCount: maybeCount,
    candidatesTokensDetails: z.array(z.object({ modality: maybeText, tokenCount: maybeCount })).nullish(),
  })
  .nullish();

export type Usage = z.infer<typeof usage>;

/** The file is served from our own origin, so it must be a picture and nothing that a browser would run. */
const picture = z.object({
  mimeType: z.enum(['image/png', 'image/jpeg', 'image/webp']),
  data: z.string().min(1),
});

const candidate = z.object({
  finishReason: maybeText,
  content: z
    .object({
      parts: z.array(z.object({ thought: z.boolean().nullish(), inlineData: picture.nullish() })).nullish(),
    })
    .nullish(),
});

export const generateReply = z
  .object({
    candidates: z.array(candidate).nullish(),
    promptFeedback: z.object({ blockReason: maybeText }).nullish(),
    usageMetadata: usage,
  })
  .refine(({ candidates, promptFeedback }) => candidates?.[0] ?? promptFeedback?.blockReason);

export const api: ProviderApi = {
  baseUrl: 'https://generativelanguage.googleapis.com',
  authorize: (key) => ({ headers: { 'x-goog-api-key': key } }),
  classify(response) {
    if (response.status === 200) return undefined;
    const { isBadKey, retryAfterMs } = readGoogleError(response);
    if (isBadKey || response.status === 403) return 'key_rejected';
    if (response.status === 404) {
      return response.failure(
        'provider_error',
        `The model is unknown or retired. The operator must change ${MODEL_SETTING}.`,
      );
    }
    return response.status === 429 ? response.rateLimited(retryAfterMs) : undefined;
  },
};
