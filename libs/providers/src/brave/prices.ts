import { definePrices } from '../core/define-adapter.js';

export const { prices, defineAdapter } = definePrices({ search: '0.005' });
