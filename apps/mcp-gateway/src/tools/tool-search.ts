import { Injectable } from '@nestjs/common';
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { isRecord, ToolboothError, type ToolDescriptor } from '@toolbooth/contracts';
import { ToolCatalog } from '@toolbooth/gateway';
import MiniSearch from 'minisearch';
import type { Exchange } from '../protocol/exchange.js';
import { textResult } from '../results/results.js';
import { isInScope } from './scope.js';

const USUAL_RESULTS = 5;
const MOST_RESULTS = 20;
const MOST_WORDS = 16;
/** Words that match every description and choose none. */
const FILLER = new Set(
  'a an and are as at by can for from i in is it me my of on or that the this to tool with you your'.split(
    ' ',
  ),
);

export const searchToolDefinitions: Tool[] = [
  {
    name: 'search_tools',
    title: 'Find tools',
    description:
      'Find tools for a task among all that this server has. It gives each one’s name, description and arguments. Run one with call_tool. Free.',
    inputSchema: {
      type: 'object',
      properties: {
        query: { type: 'string', description: 'What you want to do, in a few keywords.' },
        max_results: {
          type: 'integer',
          minimum: 1,
          maximum: MOST_RESULTS,
          description: `How many tools to return (default ${USUAL_RESULTS}).`,
        },
      },
      required: ['query'],
    },
    annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
  },
  {
    name: 'call_tool',
    title: 'Call a tool',
    description:
      'Run a tool that search_tools found. Also run job_status and job_cancel this way when a result asks for them.',
    inputSchema: {
      type: 'object',
      properties: {
        name: { type: 'string', description: 'The tool’s name.' },
        arguments: { type: 'object', description: 'Its arguments, as its input_schema describes.' },
      },
      required: ['name'],
    },
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  },
];

/** The call inside a `call_tool`. */
export function unwrapCall(written: unknown): { name: string; arguments: unknown } {
  const { name, arguments: inner, ...beside } = isRecord(written) ? written : {};
  if (typeof name === 'string') return { name: name.trim(), arguments: inner ?? beside };
  throw new ToolboothError('invalid_tool_arguments', 'call_tool needs name: one that search_tools gave.', {
    param: 'arguments.name',
  });
}

/** Lets a model find a few tools among thousands, without reading them all. */
@Injectable()
export class ToolSearch {
  private readonly indexes = new WeakMap<ToolDescriptor[], Promise<MiniSearch>>();

  constructor(private readonly catalog: ToolCatalog) {}

  async search(exchange: Exchange, written: unknown): Promise<CallToolResult> {
    const { query, max_results: wanted } = isRecord(written) ? written : {};
    if (typeof query !== 'string' || query.trim() === '')
      throw new ToolboothError('invalid_tool_arguments', 'search_tools needs query: a few keywords.', {
        param: 'arguments.query',
      });
    const all = await this.catalog.all();
    const keywords = wordsOf(query.slice(0, 500)).slice(0, MOST_WORDS).join(' ');
    const tools = (await this.indexOf(all))
      .search(keywords, {
        boost: { name: 4, title: 2 },
        prefix: (word) => word.length > 3,
        fuzzy: (word) => (word.length > 4 ? 1 : false),
      })
      .values()
      .map(({ id }) => all[id as number])
      .filter((tool) => tool !== undefined)
      .filter((tool) => isInScope(tool, exchange))
      .take(Math.min(Math.max(Math.trunc(Number(wanted)) || USUAL_RESULTS, 1), MOST_RESULTS))
      .map(({ name, description, inputSchema, readOnly }) => ({
        name,
        description,
        input_schema: inputSchema,
        read_only: readOnly,
      }))
      .toArray();
    return textResult(
      JSON.stringify({
        tools,
        notes: tools.length === 0 ? ['No tool matches. Try other words.'] : undefined,
      }),
    );
  }

  private indexOf(tools: ToolDescriptor[]): Promise<MiniSearch> {
    const index = this.indexes.get(tools) ?? buildIndex(tools);
    this.indexes.set(tools, index);
    return index;
  }
}

async function buildIndex(tools: ToolDescriptor[]): Promise<MiniSearch> {
  const index = new MiniSearch({ fields: ['name', 'title', 'description', 'tags'], tokenize: wordsOf });
  const entries = tools.map(({ name, title, description, tags }, id) => ({
    id,
    name,
    title,
    description,
    tags: tags.join(' '),
  }));
  await index.addAllAsync(entries, { chunkSize: 100 });
  return index;
}

function wordsOf(text: string): string[] {
  const words =
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.filter((word) => !FILLER.has(word));
}
