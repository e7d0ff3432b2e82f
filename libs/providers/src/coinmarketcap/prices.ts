import { definePrices } from '../core/define-adapter.js';

/** On the cheapest plan that allows commercial use. A lookup takes one credit. */
export const { prices, defineAdapter } = definePrices({ credit: '0.00018' });
