import { definePrices } from '../core/define-adapter.js';

/** The smallest prepaid pack. A search takes one credit. */
export const { prices, defineAdapter } = definePrices({ credit: '0.001' });
