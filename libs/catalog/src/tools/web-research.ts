import { z } from 'zod';
import { MAX_INSTRUCTION_CHARS, text } from '../arguments/fields.js';
import { jsonSchema } from '../arguments/json-schema.js';
import { defineTool } from '../define-tool.js';
import { citation, type RawCitation, normalizeCitations } from '../results/citation.js';
import { cleanJson, type Maybe } from '../results/fields.js';
import { clean } from '../text/cut.js';

export interface RawWebResearch {
  report: Maybe<string>;
  citations: RawCitation[];
  data?: unknown;
}

export const webResearch = defineTool({
  name: 'web_research',
  title: 'Web Research',
  description:
    'Research a question across many web sources and get a written report with citations. Runs as a job, takes minutes and costs far more than a search, so use web_answer or web_search for anything simple.',
  input: z.object({
    query: text(MAX_INSTRUCTION_CHARS).describe('The question, with what the report should cover.'),
    depth: z
      .enum(['standard', 'deep'])
      .default('standard')
      .describe('deep reads more sources, takes longer and costs more (default standard).'),
    output_schema: jsonSchema
      .optional()
      .describe('A JSON Schema, to also get the findings as typed JSON in data.'),
  }),
  output: z.object({
    query: z.string(),
    report: z.string(),
    citations: z.array(citation),
    data: z.unknown().describe('In the shape of output_schema; null without one.'),
  }),
  example: { query: 'How do tidal barrages compare with tidal stream turbines in cost?' },
  useCases: ['research', 'writing', 'analytics', 'sales'],
  tags: ['web', 'research'],
  pages: { list: 'citations', unseen: true },
  job: { estimatedSeconds: 120, maxSeconds: 3600 },
  cap: 'never lowered',
  normalize: (raw: RawWebResearch, { query }) => ({
    query,
    report: clean(raw.report ?? ''),
    citations: normalizeCitations(raw.citations),
    data: cleanJson(raw.data),
  }),
});
