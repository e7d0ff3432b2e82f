import { type Job, type ToolDescriptor, type ToolResult } from '@toolbooth/contracts';
import { type IsAvailable, providerLists, toJobBody, toUsageBody, withMember } from '@toolbooth/gateway';

export function resultJsonOf(tool: string, result: ToolResult): string {
  const head = JSON.stringify({
    id: result.generationId,
    tool,
    provider: result.provider,
    served_by: result.servedBy ?? undefined,
    cached: result.cached || undefined,
  });
  const usage = JSON.stringify(toUsageBody(result.usage));
  return `${head.slice(0, -1)},"result":${result.resultJson},"usage":${usage}}`;
}

export function jobJsonOf(job: Job, resultJson: string | undefined): string {
  return withMember(JSON.stringify(toJobBody(job)), 'result', resultJson);
}

/** The forms of a tool in `GET /v1/tools`, by its `format`. */
export const toolFormats = {
  toolbooth: (tool: ToolDescriptor, isAvailable: IsAvailable) => ({
    id: tool.name,
    name: tool.name,
    title: tool.title,
    description: tool.description,
    input_schema: tool.inputSchema,
    output_schema: tool.outputSchema,
    example: tool.example,
    use_cases: tool.useCases,
    is_job: tool.job !== null,
    read_only: tool.readOnly,
    ...providerLists(tool, isAvailable),
    cost_per_call: Object.fromEntries(
      tool.providers.map(({ id, costPerCallNanoUsd }) => [id, costPerCallNanoUsd]),
    ),
  }),
  openai: ({ name, description, inputSchema }: ToolDescriptor) => ({
    type: 'function',
    function: { name, description, parameters: inputSchema },
  }),
  anthropic: ({ name, description, inputSchema }: ToolDescriptor) => ({
    name,
    description,
    input_schema: inputSchema,
  }),
};
