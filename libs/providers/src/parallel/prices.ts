import { definePrices } from '../core/define-adapter.js';

/** `search` is the fast mode, and covers ten results. Parallel reports what was used, never a cost. */
export const { prices, defineAdapter, defineJobAdapter } = definePrices({
  search: '0.001',
  further_result: '0.001',
  page: '0.001',
  answer: '0.01',
  entity_search: '0.005',
  standard_research: '0.10',
  deep_research: '0.30',
});

export type Prices = typeof prices;
