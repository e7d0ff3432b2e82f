import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { MAX_QUERY_CHARS, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { citation, type RawCitation, normalizeCitations } from '../results/citation.js';
import { clean } from '../text/cut.js';

export const webAnswer = defineTool({
  name: 'web_answer',
  title: 'Web Answer',
  description:
    'Get a short answer to one question from current web sources, with citations. Use it for a quick fact. To choose sources yourself use web_search; for a thorough report use web_research.',
  input: z.object({ query: text(MAX_QUERY_CHARS).describe('The question, in full.') }),
  output: z.object({ query: z.string(), answer: z.string(), citations: z.array(citation) }),
  example: { query: 'What causes spring tides?' },
  useCases: ['research', 'writing', 'support'],
  tags: ['web', 'search', 'answers'],
  pages: { list: 'citations', unseen: true },
  cap: { base: usd('0.02'), min: usd('0.006') },
  normalize: (raw: { answer: string; citations: RawCitation[] }, { query }) => ({
    query,
    answer: clean(raw.answer),
    citations: normalizeCitations(raw.citations),
  }),
});
