import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { companyDomain } from '../arguments/addresses.js';
import { count, MAX_NAME_CHARS, oneOrMoreOf, optional, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { knownText, lineOrNull, type Loose, takeLinked } from '../results/fields.js';
import { oneLine } from '../text/cut.js';
import { isoDate } from '../text/iso-date.js';

const posting = z.object({
  title: z.string(),
  url: z.string(),
  location: knownText,
  posted_at: knownText.describe('ISO 8601.'),
});

type RawPosting = Loose<z.infer<typeof posting>>;

export const companyJobs = defineTool({
  name: 'company_jobs',
  title: 'Company Jobs',
  description:
    "List one company's open job postings, to see what it is hiring for and where. Give its domain (the most exact) or its name.",
  input: z
    .object({
      domain: optional(companyDomain).describe('The domain of its website, e.g. "example.com".'),
      name: optional(text(MAX_NAME_CHARS)).describe('Its name. Used if there is no domain.'),
      max_results: count(25, 5, 'How many postings to return'),
    })
    .check(oneOrMoreOf('domain', 'name')),
  output: z.object({ jobs: z.array(posting) }),
  example: { domain: 'example.com', max_results: 3 },
  useCases: ['sales', 'research'],
  tags: ['companies', 'hiring'],
  pages: { list: 'jobs' },
  cap: { base: usd('0.02'), perUnit: usd('0.03'), units: (args) => args.max_results, min: usd('0.01') },
  isSensitive: () => true,
  normalize: (raw: { jobs: RawPosting[] }, args) => ({
    jobs: takeLinked(raw.jobs, args.max_results, (row, url) => ({
      title: oneLine(row.title),
      url,
      location: lineOrNull(row.location),
      posted_at: isoDate(row.posted_at) ?? null,
    })),
  }),
});
