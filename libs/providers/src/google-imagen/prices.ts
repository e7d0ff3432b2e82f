import type { NanoUsd } from '@toolbooth/contracts';
import { definePrices } from '../core/define-adapter.js';
import type { Usage } from './wire.js';

/** For the default model. Thinking is billed as text. */
export const { prices, defineJobAdapter } = definePrices({
  input_token: '0.0000015',
  image_token: '0.00003',
  text_token: '0.0000075',
});

type Prices = typeof prices;

/** A 1K image at list price. Earlier models took 1,290. */
const IMAGE_TOKENS = 1120;
const MAX_IMAGE_TOKENS = 1290;
/** The model may think before it draws, for as long as it likes. This is a generous allowance. */
const MAX_TEXT_TOKENS = 4000;

function priceOf(tokens: { input: number; image: number; text: number }, rates: Prices): NanoUsd {
  return (
    rates.input_token * BigInt(tokens.input) +
    rates.image_token * BigInt(tokens.image) +
    rates.text_token * BigInt(tokens.text)
  );
}

/** No token is shorter than a byte. */
export function maxPriceOf(prompt: string, rates: Prices): NanoUsd {
  return priceOf({ input: Buffer.byteLength(prompt), image: MAX_IMAGE_TOKENS, text: MAX_TEXT_TOKENS }, rates);
}

export function costOf(usage: Usage, madeImage: boolean, rates: Prices): NanoUsd {
  const reported = usage?.candidatesTokensDetails?.find(({ modality }) => modality === 'IMAGE')?.tokenCount;
  const image = reported ?? (madeImage ? IMAGE_TOKENS : 0);
  const text = Math.max((usage?.candidatesTokenCount ?? 0) - image, 0) + (usage?.thoughtsTokenCount ?? 0);
  return priceOf({ input: usage?.promptTokenCount ?? 0, image, text }, rates);
}
