import { type JsonSchema, type ToolDescriptor, useCases } from '@toolbooth/contracts';
import type { IsAvailable } from '@toolbooth/gateway';
import { runNameOf, toRunOutputSchema } from './renames.js';

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#';

export function toToolSummary(tool: ToolDescriptor, isAvailable: IsAvailable): object {
  return {
    name: runNameOf(tool.name),
    description: tool.description,
    input_schema: tool.inputSchema,
    providers: tool.providers.map((provider) => ({
      name: provider.id,
      enabled: isAvailable(provider),
      costPerCall: provider.costPerCallNanoUsd,
    })),
  };
}

export function toToolDetail(tool: ToolDescriptor, isAvailable: IsAvailable): object {
  return {
    name: runNameOf(tool.name),
    display_name: tool.title,
    description: tool.description,
    use_cases: toUseCases(tool),
    tags: tool.tags,
    execution_mode: tool.job ? 'async' : 'sync',
    estimated_seconds: tool.job?.estimatedSeconds ?? null,
    providers: toProviders(tool, isAvailable),
  };
}

export function toToolSchemas(tool: ToolDescriptor): object {
  return {
    name: runNameOf(tool.name),
    description: tool.description,
    input_schema: { $schema: DRAFT_07, ...tool.inputSchema },
    output_schema: { $schema: DRAFT_07, ...toRunOutputSchema(tool) },
  };
}

export function toComparison(tool: ToolDescriptor, isAvailable: IsAvailable): object {
  const options = optionalArgumentsOf(tool.inputSchema);
  return {
    tool: runNameOf(tool.name),
    display_name: tool.title,
    providers: toProviders(tool, isAvailable).map((provider) => ({
      ...provider,
      supported_options: options,
    })),
  };
}

export function toUseCases(tool: ToolDescriptor): object[] {
  return tool.useCases.map((slug) => ({ slug, name: useCases[slug].name }));
}

function toProviders({ providers }: ToolDescriptor, isAvailable: IsAvailable): object[] {
  const first = providers.find(isAvailable) ?? providers[0];
  return providers.map((provider) => ({
    name: provider.id,
    description: provider.description,
    cost_per_call: provider.costPerCallNanoUsd,
    enabled: isAvailable(provider),
    is_default: provider === first,
    features: provider.features,
  }));
}

function optionalArgumentsOf({ properties = {}, required = [] }: JsonSchema): JsonSchema | null {
  const optional = Object.entries(properties).filter(([name]) => !required.includes(name));
  return optional.length > 0 ? { type: 'object', properties: Object.fromEntries(optional) } : null;
}
