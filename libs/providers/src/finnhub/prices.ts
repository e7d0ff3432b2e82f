import { definePrices } from '../core/define-adapter.js';

/** Finnhub sells flat plans, so this is our own default. It covers the quote and the profile. */
export const { prices, defineAdapter } = definePrices({ lookup: '0.002' });
