import { type NanoUsd, usd } from '@toolbooth/contracts';
import { adaptersPricedBy } from '../core/define-adapter.js';
import { pastTen } from '../shared/within-cap.js';

/** `search` covers ten results. Exa reports each call's cost, so these serve for quotes and as a fallback. */
export const prices = {
  search: usd('0.007'),
  further_result: usd('0.001'),
  page: usd('0.001'),
  answer: usd('0.005'),
  standard_research: usd('0.10'),
  deep_research: usd('0.50'),
};

export type Prices = typeof prices;

export function searchPrice(results: number, { search, further_result }: Prices): NanoUsd {
  return search + further_result * pastTen(results);
}

export const { defineAdapter, defineJobAdapter } = adaptersPricedBy<Prices>();
