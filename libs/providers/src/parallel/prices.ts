import { usd } from '@toolbooth/contracts';
import { adaptersPricedBy } from '../core/define-adapter.js';

/** `search` is the fast mode, and covers ten results. Parallel reports what was used, never a cost. */
export const prices = {
  search: usd('0.001'),
  further_result: usd('0.001'),
  page: usd('0.001'),
  answer: usd('0.01'),
  entity_search: usd('0.005'),
  standard_research: usd('0.10'),
  deep_research: usd('0.30'),
};

export type Prices = typeof prices;

export const { defineAdapter, defineJobAdapter } = adaptersPricedBy<Prices>();
