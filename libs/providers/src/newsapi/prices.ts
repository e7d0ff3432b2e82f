import { definePrices } from '../core/define-adapter.js';

/** On the Business plan, the first that allows use in production. */
export const { prices, defineAdapter } = definePrices({ request: '0.0018' });
