import { definePrices } from '../core/define-adapter.js';

/** What treg's first choice of provider costs. treg reports each charge, so these serve for quotes and as a fallback. */
export const { prices, defineAdapter, defineJobAdapter } = definePrices({
  search: '0.00015',
  filtered_search: '0.001',
  category_search: '0.007',
  further_result: '0.001',
  page: '0.00015',
  page_opening: '0.001',
  map: '0.001',
  extraction: '0.002',
  answer: '0.005',
  entity_search: '0.005',
  company: '0.0019',
  person: '0.0049',
  similar_companies: '0.0089',
  news_search: '0.005',
  news_article: '0.0005',
  job_posting: '0.025',
  small_crawl_page: '0.0024',
});

export type Prices = typeof prices;
