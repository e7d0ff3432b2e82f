import { definePrices } from '../core/define-adapter.js';

/** Nansen publishes no price for a credit, so this is what it asks of callers who pay by the call. */
export const { prices, defineAdapter } = definePrices({ lookup: '0.01' });
