import { z } from 'zod';
import { webUrl } from '../arguments/addresses.js';
import { count, MAX_INSTRUCTION_CHARS, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { cleanJson, knownNumber, type Maybe, numberOrNull } from '../results/fields.js';

export const browserTask = defineTool({
  name: 'browser_task',
  title: 'Browser Task',
  description:
    'Have a browser agent click, type and navigate on a website to reach a goal. It can submit forms, and so change things on the site. Runs as a job and is billed per step. If the page only needs reading, use web_scrape or web_extract.',
  input: z.object({
    url: webUrl.describe('The page to start on.'),
    goal: text(MAX_INSTRUCTION_CHARS).describe('What to do and what to report back, in plain words.'),
    max_steps: count(150, 30, 'The most steps to take before the task fails'),
  }),
  output: z.object({
    output: z.unknown().describe('What the agent reports, as text or JSON.'),
    steps: knownNumber.describe('How many steps it took.'),
  }),
  example: { url: 'https://example.com/', goal: 'Report the main heading of the page.', max_steps: 10 },
  useCases: ['operations', 'research'],
  tags: ['web', 'browser', 'automation'],
  pages: { unseen: true },
  hasSideEffects: true,
  job: { estimatedSeconds: 60, maxSeconds: 1800 },
  cap: 'never lowered',
  normalize: (raw: { output: unknown; steps: Maybe<number> }) => ({
    output: cleanJson(raw.output),
    steps: numberOrNull(raw.steps),
  }),
});
