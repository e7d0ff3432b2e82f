import type { ToolDescriptor } from '@toolbooth/contracts';
import { jobBody } from '@toolbooth/gateway';
import { z } from 'zod';
import { callBody, idempotencyHeader, preferHeader } from '../calls/call-request.js';
import { errorResponses } from '../errors/error-bodies.js';
import { embed, type Endpoint, narrow } from '../routing/endpoint.js';
import { resultBody, toolBody } from './tool-bodies.js';

export const toolsQuery = z.object({
  use_case: z.string().optional().describe('List only the tools of this use case.'),
  format: z
    .enum(['openai', 'anthropic'])
    .optional()
    .describe('Give each tool as a function definition for this model API.'),
});
export type ToolsQuery = z.output<typeof toolsQuery>;

const jobStarted = { json: jobBody, description: 'The job is running.' };

export const toolsEndpoints = {
  list: {
    id: 'catalog.list',
    method: 'GET',
    path: '/v1/tools',
    access: 'authenticated',
    tag: 'Tools',
    summary: 'List the tools',
    description:
      'Gives each tool’s schemas, providers and prices. A request with `X-API-Key` and no `Authorization` gets the run style’s list.',
    query: toolsQuery.shape,
    responses: { 200: z.object({ data: z.array(toolBody) }), ...errorResponses },
  },
  call: {
    id: 'catalog.call',
    method: 'POST',
    path: '/v1/tools/:tool',
    access: 'spender',
    tag: 'Tools',
    summary: 'Call any tool',
    description: 'Also calls the tools of the operator’s sources, which this reference leaves out.',
    params: { tool: z.string().meta({ description: 'A name from `GET /v1/tools`.', example: 'web_scrape' }) },
    headers: { ...idempotencyHeader, ...preferHeader },
    body: callBody('arguments', embed({ type: 'object', additionalProperties: true })),
    example: { arguments: { url: 'https://example.com' } },
    responses: { 200: z.union([resultBody, jobBody]), 202: jobStarted, ...errorResponses },
  },
} satisfies Record<string, Endpoint>;

/** The `call` endpoint as the document shows it for one tool, with that tool's schemas. */
export function toolEndpoint(tool: ToolDescriptor): Endpoint {
  const { name, job, example } = tool;
  return {
    ...toolsEndpoints.call,
    id: `tools.${name}`,
    path: `/v1/tools/${name}`,
    summary: tool.title,
    description: tool.description,
    body: callBody('arguments', embed(tool.inputSchema)),
    example: example && { arguments: example },
    responses: {
      200: narrow(job ? jobBody : resultBody, 'result', tool.outputSchema),
      202: jobStarted,
      ...errorResponses,
    },
  };
}
