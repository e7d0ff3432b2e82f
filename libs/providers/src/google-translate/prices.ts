import { definePrices } from '../core/define-adapter.js';

export const { prices, defineAdapter } = definePrices({ character: '0.00002' });
