import { definePrices } from '../core/define-adapter.js';

/** Searches and page reads are free within a daily allowance, and TinyFish publishes no price beyond it. */
export const { prices, defineAdapter, defineJobAdapter } = definePrices({
  search: '0',
  page: '0',
  step: '0.016',
});
