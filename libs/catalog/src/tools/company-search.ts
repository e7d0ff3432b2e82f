import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { count, MAX_NAME_CHARS, MAX_QUERY_CHARS, oneOrMoreOf, optional, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { company, type RawCompany, normalizeCompany } from '../results/company.js';
import { take } from '../results/fields.js';

export const companySearch = defineTool({
  name: 'company_search',
  title: 'Company Search',
  description:
    'Find companies by description, industry or the technology they use. Give at least one of query, industry and technology. For one company that you already know use company_enrich.',
  input: z
    .object({
      query: optional(text(MAX_QUERY_CHARS)).describe(
        'The kind of company, e.g. "battery recycling startups in Europe".',
      ),
      industry: optional(text(MAX_NAME_CHARS)).describe('An industry, e.g. "logistics".'),
      technology: optional(text(MAX_NAME_CHARS)).describe(
        'A technology that the companies use, e.g. "Kubernetes".',
      ),
      max_results: count(25, 5, 'How many companies to return'),
    })
    .check(oneOrMoreOf('query', 'industry', 'technology')),
  output: z.object({ companies: z.array(company) }),
  example: { query: 'battery recycling startups', max_results: 3 },
  useCases: ['sales', 'marketing', 'research'],
  tags: ['companies', 'search'],
  cap: { base: usd('0.02'), perUnit: usd('0.01'), units: (args) => args.max_results, min: usd('0.005') },
  isSensitive: () => true,
  normalize: (raw: { companies: RawCompany[] }, args) => ({
    companies: take(raw.companies, args.max_results, normalizeCompany),
  }),
});
