import { definePrices } from '../core/define-adapter.js';

/** The operator runs it, so it is free until the operator gives it a price. */
export const { prices, defineAdapter } = definePrices({ search: '0' });
