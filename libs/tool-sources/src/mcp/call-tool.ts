import { isExactNumber, isRecord, type JsonSchema } from '@toolbooth/contracts';
import { failAfterStart, toolError } from '../failures.js';
import { entriesOf, type Json, recordsIn, toRecord } from '../json.js';
import type { FoundTool } from '../listing.js';
import type { Requester } from './sessions.js';

const PROTOCOL_PREFIX = 'io.modelcontextprotocol/';

export function mcpResultSchema(outputSchema: JsonSchema | undefined): JsonSchema {
  return {
    type: 'object',
    properties: {
      content: {
        type: 'array',
        items: { type: 'object' },
        description: 'The tool’s own MCP content blocks.',
      },
      structured_content: { description: 'Its structured result, if it gives one.', ...outputSchema },
      meta: { type: 'object', description: 'Its `_meta`, if it gives one.' },
    },
    required: ['content'],
  };
}

export async function callTool(request: Requester, tool: FoundTool, given: Json): Promise<Json> {
  const args = withOwnNames(given, tool.ownArgumentNames);
  const params = { name: tool.name, arguments: args, ...(tool.needsTask && { task: {} }) };
  let result = await request('tools/call', params, mirroredArguments(tool, args));
  if (isRecord(result.task))
    result = await request('tasks/result', { taskId: result.task.taskId }).catch(failAfterStart);

  const { content: blocks, structuredContent, isError, _meta } = requireComplete(result);
  const content = recordsIn(blocks).filter(({ type, text }) => type !== 'text' || typeof text === 'string');
  if (isError) throw toolError(textOf(content) || JSON.stringify(structuredContent ?? content));
  const meta = entriesOf(_meta).filter(([key]) => !key.startsWith(PROTOCOL_PREFIX));
  return {
    content,
    structured_content: structuredContent,
    ...(meta.length > 0 && { meta: Object.fromEntries(meta) }),
  };
}

export function requireComplete(result: Json): Json {
  if ((result.resultType ?? 'complete') === 'complete') return result;
  throw toolError('It needs more input from a person or a model, which Toolbooth cannot ask for.');
}

function textOf(content: Json[]): string {
  return content
    .map((block) => (isRecord(block.resource) ? block.resource.text : block.text))
    .filter((text) => typeof text === 'string')
    .join('\n');
}

function withOwnNames(args: Json, ownNames: FoundTool['ownArgumentNames']): Json {
  if (!ownNames) return args;
  const names = new Map(Object.entries(ownNames));
  return Object.fromEntries(Object.entries(args).map(([name, value]) => [names.get(name) ?? name, value]));
}

function mirroredArguments({ headerArguments = [] }: FoundTool, args: Json): Record<string, string> {
  return Object.fromEntries(
    headerArguments.flatMap(({ path, header }) => {
      const value = path.reduce<unknown>((parent, name) => toRecord(parent)[name], args);
      if (typeof value === 'string') return [[header, value]];
      const isScalar = typeof value === 'number' || typeof value === 'boolean' || isExactNumber(value);
      return isScalar ? [[header, JSON.stringify(value)]] : [];
    }),
  );
}
