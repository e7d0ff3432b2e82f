import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { webUrl } from '../arguments/addresses.js';
import { MAX_INSTRUCTION_CHARS, optional, text } from '../arguments/fields.js';
import { jsonSchema } from '../arguments/json-schema.js';
import { defineTool } from '../define-tool.js';
import { cleanJson, type Maybe, webUrlOrNull } from '../results/fields.js';

export const webExtract = defineTool({
  name: 'web_extract',
  title: 'Web Extract',
  description:
    'Read one web page and get typed JSON in the shape of your JSON Schema, such as a product with its price. Use it when you need particular fields; for the text of the page, web_scrape is cheaper.',
  input: z.object({
    url: webUrl.describe('The page to read.'),
    schema: jsonSchema.describe(
      'A JSON Schema for the data, e.g. {"type":"object","properties":{"price":{"type":"number"}}}.',
    ),
    prompt: optional(text(MAX_INSTRUCTION_CHARS)).describe('Guidance on what to extract.'),
  }),
  output: z.object({ url: z.string(), data: z.unknown().describe('In the shape of schema.') }),
  example: {
    url: 'https://example.com/',
    schema: { type: 'object', properties: { title: { type: 'string' } } },
  },
  useCases: ['research', 'sales', 'analytics', 'operations'],
  tags: ['web', 'scraping', 'structured-data'],
  pages: {},
  cap: { base: usd('0.04'), min: usd('0.011') },
  normalize: (raw: { url?: Maybe<string>; data: unknown }, args) => ({
    url: webUrlOrNull(raw.url) ?? args.url,
    data: cleanJson(raw.data),
  }),
});
