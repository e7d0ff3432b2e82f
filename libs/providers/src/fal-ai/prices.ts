import { definePrices } from '../core/define-adapter.js';

/** For FLUX.1 schnell. Each of our sizes is billed as one megapixel. */
export const { prices, defineJobAdapter } = definePrices({ megapixel: '0.003' });
