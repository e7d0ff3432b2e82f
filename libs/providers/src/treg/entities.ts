import { companyEnrich, companySearch, companySimilar, peopleEnrich, peopleSearch } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import { z } from 'zod';
import type { AttemptContext, Quote } from '../core/adapter.js';
import { rowsOf } from '../shared/reply-fields.js';
import { describeCompanies, describePeople } from '../shared/web-requests.js';
import { pastTen, sizeWithinCap } from '../shared/within-cap.js';
import { defineAdapter, type Prices } from './prices.js';
import { relayed, type RelayedCall } from './relay.js';
import { companyRow, personRow } from './rows.js';

const companiesOutput = z.object({ companies: rowsOf(companyRow) });
const peopleOutput = z.object({ people: rowsOf(personRow) });

function priceOnExa(results: number, prices: Prices): NanoUsd {
  return prices.category_search + prices.further_result * pastTen(results);
}

/** Under a ceiling that Exa does not fit, treg goes on to Parallel. */
function quoteSearch({ max_results }: { max_results: number }, prices: Prices): Quote {
  return { priceNanoUsd: priceOnExa(max_results, prices), minNanoUsd: prices.entity_search };
}

/** Separate filters get lost on providers that lack them, so the arguments go as one sentence. */
function searchFor(
  endpoint: string,
  q: string,
  wanted: number,
  context: AttemptContext<Prices>,
): RelayedCall {
  const { prices } = context;
  // treg settles the results past the tenth afterwards, where the ceiling no longer holds them.
  const priceOf = (results: number): NanoUsd =>
    results > 10 ? priceOnExa(results, prices) : prices.entity_search;
  const limit = sizeWithinCap({ wanted, unit: 'results', priceOf }, context);
  const headers = { 'x-treg-route-prefer': 'exa,parallel' };
  return { endpoint, json: { q, limit }, listNanoUsd: priceOnExa(limit, prices), headers };
}

export const companies = defineAdapter(companySearch, {
  quote: quoteSearch,
  run: relayed(async (relay, args, context) => {
    const call = searchFor('treg.companies.search', describeCompanies(args), args.max_results, context);
    return (await relay.routed(call, companiesOutput)) ?? { companies: [] };
  }),
});

export const people = defineAdapter(peopleSearch, {
  quote: quoteSearch,
  run: relayed(async (relay, args, context) => {
    const call = searchFor('treg.people.search', describePeople(args), args.max_results, context);
    return (await relay.routed(call, peopleOutput)) ?? { people: [] };
  }),
});

export const similarCompanies = defineAdapter(companySimilar, {
  quote: (_args, prices) => ({ priceNanoUsd: prices.similar_companies }),
  run: relayed(async (relay, { domain }, { prices }) => {
    const call = {
      endpoint: 'treg.companies.similar',
      json: { domain },
      listNanoUsd: prices.similar_companies,
    };
    return (await relay.routed(call, companiesOutput)) ?? { companies: [] };
  }),
});

export const company = defineAdapter(companyEnrich, {
  quote: (_args, prices) => ({ priceNanoUsd: prices.company }),
  run: relayed(async (relay, { domain, linkedin_url, name }, { prices }) => {
    const json = domain ? { domain } : linkedin_url ? { linkedin_url } : { name };
    const call = { endpoint: 'treg.companies.enrich', json, listNanoUsd: prices.company };
    return { company: await relay.routed(call, companyRow) };
  }),
});

export const person = defineAdapter(peopleEnrich, {
  quote: (_args, prices) => ({ priceNanoUsd: prices.person }),
  run: relayed(async (relay, { linkedin_url }, { prices }) => {
    const call = { endpoint: 'treg.people.enrich', json: { linkedin_url }, listNanoUsd: prices.person };
    return { person: await relay.routed(call, personRow) };
  }),
});
