import { z } from 'zod';
import { findsNothing } from '../../fake-data/helpers.js';
import { companiesFor, type Company, peopleFor, type Person } from '../../fake-data/entities.js';
import { extractionFrom } from '../../fake-data/extraction.js';
import { pageAt, searchHits, siteUrls, type Hit } from '../../fake-data/web.js';
import { jsonObject, text, webUrl } from '../../server/fields.js';
import type { Tuning } from '../../server/simulator.js';
import { companyRow, personRow } from '../exa.js';
import { entitiesFor } from '../parallel.js';
import * as rows from './rows.js';

/** Every field that some routed call reads. Others are ignored. */
export const routedRequest = z.object({
  q: text.optional(),
  url: webUrl.optional(),
  name: text.optional(),
  domain: text.optional(),
  industry: text.optional(),
  technology: text.optional(),
  title: text.optional(),
  company_domain: text.optional(),
  full_name: text.optional(),
  linkedin_url: text.optional(),
  instruction: text.optional(),
  schema: jsonObject.optional(),
  limit: z.int().min(1).max(5000).default(10),
});

type RoutedRequest = z.output<typeof routedRequest>;

export interface Question extends RoutedRequest {
  /** The first identifying field that was sent. */
  subject: string;
  tuning: Tuning;
}

export interface Candidate {
  endpoint: string;
  priceMicro: (limit: number) => number;
  /** What must fit the ceiling, when that is more than the price. */
  reservedMicro?: number;
  serve: (question: Question) => object | undefined;
}

export interface RoutedEndpoint {
  /** At least one of these is required. */
  identity: Exclude<keyof RoutedRequest, 'limit' | 'schema'>[];
  /** The field of `output` that holds what was served. Left out when that is `output` itself. */
  field?: string;
  /** In treg's own order. */
  candidates: Candidate[];
}

export const JOB_ROW_MICRO = 1000;

export const pastTen = (baseMicro: number) => (count: number) => baseMicro + 1000 * Math.max(0, count - 10);

function from(
  endpoint: string,
  price: number | Candidate['priceMicro'],
  serve: Candidate['serve'],
): Candidate {
  return { endpoint, priceMicro: typeof price === 'number' ? () => price : price, serve };
}

/** `count` is for providers that ignore `limit`. */
function hitsAs(toRow: (hit: Hit) => object, count?: number): Candidate['serve'] {
  return ({ subject, limit, tuning }) => searchHits(subject, { count: count ?? limit }, tuning).map(toRow);
}

function companiesAs(toRow: (company: Company) => object, count?: number): Candidate['serve'] {
  return ({ subject, limit }) => companiesFor(subject, count ?? limit).map(toRow);
}

function peopleAs(toRow: (person: Person) => object): Candidate['serve'] {
  return ({ subject, limit }) => peopleFor(subject, limit).map(toRow);
}

function entitiesAs(type: 'companies' | 'people'): Candidate['serve'] {
  return ({ subject, limit }) => entitiesFor(type, subject, Math.max(5, limit));
}

const searching = (...candidates: Candidate[]): RoutedEndpoint => ({
  identity: ['q'],
  field: 'results',
  candidates,
});

export const routedEndpoints: Record<string, RoutedEndpoint> = {
  'treg.web.search': searching(
    from('crawl4ai.web.search', 150, hitsAs(rows.crawl4aiHit, 10)),
    from('parallel.web.search', pastTen(1000), hitsAs(rows.parallelHit)),
    from('exa.web.search', pastTen(7000), hitsAs(rows.exaHit)),
  ),
  'treg.web.search.news': searching(
    from('tinyfish.web.search.news', 1000, hitsAs(rows.tinyfishHit, 10)),
    from('exa.web.search.news', pastTen(7000), hitsAs(rows.exaHit)),
  ),
  'treg.web.search.publications': searching(
    from('tinyfish.web.search.publications', 990, hitsAs(rows.tinyfishHit, 10)),
    from('exa.web.search.publications', pastTen(7000), hitsAs(rows.exaHit)),
  ),
  'treg.web.extract': {
    identity: ['url'],
    field: 'pages',
    candidates: [
      from('crawl4ai.web.scrape', 150, ({ subject, tuning }) => [
        { markdown: pageAt(subject, tuning).markdown },
      ]),
      from('exa.web.contents.get', 1000, ({ subject, tuning }) => {
        const { url, title, markdown } = pageAt(subject, tuning);
        return [{ url, title, text: markdown }];
      }),
    ],
  },
  'treg.web.map': {
    identity: ['url'],
    field: 'results',
    candidates: [
      from('anyapi.web.map', 1000, ({ subject, limit, tuning }) =>
        siteUrls(subject, limit).map((url) => ({ url, title: pageAt(url, tuning).title })),
      ),
    ],
  },
  'treg.web.extract.structured': {
    identity: ['url'],
    field: 'data',
    candidates: [
      {
        // The schema is taken to describe one record of many.
        ...from('crawl4ai.web.extract.structured', 2000, ({ subject, schema, tuning }) =>
          [extractionFrom(pageAt(subject, tuning).title, schema)].flat(),
        ),
        reservedMicro: 10_000,
      },
    ],
  },
  'treg.companies.search': {
    identity: ['q', 'name', 'industry', 'technology', 'domain'],
    field: 'companies',
    candidates: [
      from('hunter.companies.search', 0, companiesAs(rows.hunterCompany, 100)),
      from('parallel.companies.search', 5000, entitiesAs('companies')),
      from('exa.companies.search', pastTen(7000), companiesAs(companyRow)),
    ],
  },
  'treg.companies.enrich': {
    identity: ['domain', 'linkedin_url', 'name'],
    candidates: [
      from('companyenrich.companies.enrich', 1900, (question) =>
        findsNothing(question.subject) ? undefined : rows.companyProfile(question),
      ),
    ],
  },
  'treg.companies.news': {
    identity: ['domain'],
    field: 'articles',
    candidates: [from('akta.companies.news', (limit) => 5000 + 500 * limit, hitsAs(rows.aktaArticle))],
  },
  'treg.companies.jobs.search': {
    identity: ['domain', 'name'],
    field: 'jobs',
    candidates: [
      from(
        'theirstack.companies.jobs',
        (limit) => JOB_ROW_MICRO * limit,
        ({ subject, limit }) => rows.theirstackJobs(subject, limit, true),
      ),
    ],
  },
  'treg.companies.similar': {
    identity: ['domain'],
    field: 'companies',
    candidates: [from('tomba.companies.similar', 8900, companiesAs(rows.tombaCompany, 25))],
  },
  'treg.people.search': {
    identity: ['q', 'company_domain', 'title', 'full_name'],
    field: 'people',
    candidates: [
      from('crawl4ai.people.search', 1000, peopleAs(rows.crawl4aiPerson)),
      from('parallel.people.search', 5000, entitiesAs('people')),
      from('exa.people.search', pastTen(7000), peopleAs(personRow)),
    ],
  },
  'treg.people.enrich': {
    identity: ['linkedin_url'],
    candidates: [
      from('icypeas.people.enrich', 4900, ({ subject }) =>
        findsNothing(subject) ? undefined : rows.personProfile(subject),
      ),
    ],
  },
};
