import type { NanoUsd } from '@toolbooth/contracts';
import { definePrices } from '../core/define-adapter.js';
import { pastTen } from '../shared/within-cap.js';

/** `search` covers ten results. Exa reports each call's cost, so these serve for quotes and as a fallback. */
export const { prices, defineAdapter, defineJobAdapter } = definePrices({
  search: '0.007',
  further_result: '0.001',
  page: '0.001',
  answer: '0.005',
  standard_research: '0.10',
  deep_research: '0.50',
});

export type Prices = typeof prices;

export function searchPrice(results: number, { search, further_result }: Prices): NanoUsd {
  return search + further_result * pastTen(results);
}
