import { generateImage } from '@toolbooth/catalog';
import { ProviderFailure } from '../core/provider-failure.js';
import type { Provider } from '../core/provider.js';
import { REFUSED_BY_POLICY } from '../shared/job-statuses.js';
import { costOf, defineJobAdapter, maxPriceOf, prices } from './prices.js';
import { generateReply, MODEL_SETTING, api } from './wire.js';

const DEFAULT_MODEL = 'gemini-nano-banana-2.1';
const POLICY_REASON = /SAFETY|PROHIBITED_CONTENT|RECITATION|BLOCKLIST|SPII/;

const ASPECT_RATIOS = {
  square_hd: '1:1',
  square: '1:1',
  landscape_4_3: '4:3',
  landscape_16_9: '16:9',
  portrait_4_3: '3:4',
  portrait_16_9: '9:16',
};

/** It takes no `seed`: the default model refuses a request that has one. */
const image = defineJobAdapter(generateImage, {
  features: ['gemini'],
  quote: ({ prompt }, prices) => ({ priceNanoUsd: maxPriceOf(prompt, prices) }),
  async start(args, { http, prices, settings, storeFile, note }) {
    if (args.image_size === 'square') note('This provider makes square images at 1024 by 1024 pixels only.');

    const model = encodeURIComponent(settings?.[MODEL_SETTING] ?? DEFAULT_MODEL);
    const { candidates, promptFeedback, usageMetadata } = await http.post(
      `/v1beta/models/${model}:generateContent`,
      {
        json: {
          contents: [{ role: 'user', parts: [{ text: args.prompt }] }],
          generationConfig: {
            responseModalities: ['IMAGE'],
            imageConfig: { aspectRatio: ASPECT_RATIOS[args.image_size], imageSize: '1K' },
          },
          store: false,
        },
        reply: generateReply,
      },
    );

    const { content, finishReason } = candidates?.[0] ?? {};
    // Earlier pictures, and those marked as thoughts, are sketches.
    const picture = content?.parts?.findLast((part) => part.inlineData && !part.thought)?.inlineData;
    const costNanoUsd = costOf(usageMetadata, Boolean(picture), prices);
    if (promptFeedback?.blockReason || POLICY_REASON.test(finishReason ?? '')) {
      throw new ProviderFailure('request_refused', REFUSED_BY_POLICY, { costNanoUsd });
    }
    if (!picture) {
      throw new ProviderFailure('request_refused', 'It made no image. Describe the picture that you want.', {
        costNanoUsd,
      });
    }
    const url = await storeFile(Buffer.from(picture.data, 'base64'), picture.mimeType);
    return { status: 'completed', raw: { images: [{ url }] }, costNanoUsd };
  },
});

export const googleImagen: Provider = {
  id: 'google-imagen',
  description: "Images from Google's Gemini image models",
  ...api,
  settings: {
    [MODEL_SETTING]: {
      description: 'The Gemini model that makes images. Google retires model ids within months.',
      default: DEFAULT_MODEL,
    },
  },
  prices,
  adapters: [image],
};
