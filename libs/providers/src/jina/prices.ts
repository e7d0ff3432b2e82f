import { definePrices } from '../core/define-adapter.js';

export const { prices, defineAdapter } = definePrices({
  token: '0.00000005',
  /** For an answer that does not say how many tokens it took. */
  page: '0.003',
});
