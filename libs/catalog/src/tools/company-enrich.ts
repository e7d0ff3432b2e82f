import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { companyDomain, linkedInCompany } from '../arguments/addresses.js';
import { MAX_NAME_CHARS, oneOrMoreOf, optional, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { company, type RawCompany, normalizeCompany } from '../results/company.js';
import type { Maybe } from '../results/fields.js';

export const companyEnrich = defineTool({
  name: 'company_enrich',
  title: 'Company Enrich',
  description:
    'Look up one company and get its description, industry, head count, founding year and location. Give its domain (the most exact), its LinkedIn URL or its name. company is null if nothing matches.',
  input: z
    .object({
      domain: optional(companyDomain).describe('The domain of its website, e.g. "example.com".'),
      linkedin_url: optional(linkedInCompany).describe(
        'Its LinkedIn company page. Used if there is no domain.',
      ),
      name: optional(text(MAX_NAME_CHARS)).describe('Its name. Used if there is no domain or LinkedIn URL.'),
    })
    .check(oneOrMoreOf('domain', 'linkedin_url', 'name')),
  output: z.object({ company: company.nullable() }),
  example: { domain: 'example.com' },
  useCases: ['sales', 'marketing', 'research'],
  tags: ['companies', 'enrichment'],
  cap: { base: usd('0.03'), min: usd('0.002') },
  isSensitive: () => true,
  normalize: (raw: { company: Maybe<RawCompany> }) => ({ company: normalizeCompany(raw.company ?? {}) }),
});
