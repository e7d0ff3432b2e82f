import { definePrices } from '../core/define-adapter.js';

/** YouTube charges nothing, so this is our own default. */
export const { prices, defineAdapter } = definePrices({ transcript: '0.004' });
