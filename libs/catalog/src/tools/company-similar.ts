import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { companyDomain } from '../arguments/addresses.js';
import { count } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { company, type RawCompany, normalizeCompany } from '../results/company.js';
import { take } from '../results/fields.js';

export const companySimilar = defineTool({
  name: 'company_similar',
  title: 'Similar Companies',
  description:
    'Find competitors and lookalikes of one company, by its domain. To find companies from a description use company_search.',
  input: z.object({
    domain: companyDomain.describe(
      'The domain of the company that results should resemble, e.g. "example.com".',
    ),
    max_results: count(25, 5, 'How many companies to return'),
  }),
  output: z.object({ companies: z.array(company) }),
  example: { domain: 'example.com', max_results: 3 },
  useCases: ['sales', 'marketing', 'research'],
  tags: ['companies', 'search'],
  cap: { base: usd('0.2'), min: usd('0.01') },
  isSensitive: () => true,
  normalize: (raw: { companies: RawCompany[] }, args) => ({
    companies: take(raw.companies, args.max_results, (row) => {
      const similar = normalizeCompany(row);
      return similar?.domain === args.domain ? null : similar;
    }),
  }),
});
