import { paging } from '@toolbooth/contracts';
import { z } from 'zod';

export const toolsQuery = z.object({
  use_case: z.string().optional().describe('List only the tools of this use case.'),
  format: z
    .enum(['openai', 'anthropic'])
    .optional()
    .describe('Give each tool as a function definition for this model API.'),
});

export const jobStatus = z.enum(['running', 'completed', 'failed', 'cancelled']);

export const jobsQuery = z.object({ status: jobStatus.optional(), ...paging });
