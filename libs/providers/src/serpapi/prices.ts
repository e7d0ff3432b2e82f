import { definePrices } from '../core/define-adapter.js';

/** On the smallest paid plan. */
export const { prices, defineAdapter } = definePrices({ search: '0.025' });
