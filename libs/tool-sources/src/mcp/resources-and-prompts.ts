import { resourcePrefix } from '@toolbooth/contracts';
import { toolError } from '../failures.js';
import { type Json, recordsIn } from '../json.js';
import type { FoundTool } from '../listing.js';
import { requireComplete } from './call-tool.js';
import type { Requester } from './sessions.js';

// A server's resources are one tool and its prompts another, so that rules, prices and records hold for them too.

type Served = NonNullable<FoundTool['serves']>;

const MAX_LISTED = 5000;

const lists = {
  resources: { method: 'resources/list', field: 'resources', id: 'uri' },
  templates: { method: 'resources/templates/list', field: 'resourceTemplates', id: 'uriTemplate' },
  prompts: { method: 'prompts/list', field: 'prompts', id: 'name' },
};

const definitions: Record<Served, Pick<FoundTool, 'title' | 'description' | 'inputSchema'>> = {
  resources: {
    title: 'Resources',
    description: 'Read one of this server’s resources by its `uri`, or list them for free with `list`.',
    inputSchema: {
      type: 'object',
      properties: { uri: { type: 'string' }, list: { type: 'string', enum: ['resources', 'templates'] } },
      additionalProperties: false,
    },
  },
  prompts: {
    title: 'Prompts',
    description: 'Get one of this server’s prompts by its `name`, or list them for free with `list`.',
    inputSchema: {
      type: 'object',
      properties: {
        name: { type: 'string' },
        arguments: { type: 'object', additionalProperties: { type: 'string' } },
        list: { type: 'string', enum: ['prompts'] },
      },
      additionalProperties: false,
    },
  },
};

export function toolServing(serves: Served): FoundTool {
  return { name: serves, ...definitions[serves], readOnly: true, serves };
}

export function isListRequest({ serves }: FoundTool, args: Json): boolean {
  return serves !== undefined && args.list !== undefined;
}

export async function readResourceOrPrompt(
  request: Requester,
  sourceId: string,
  serves: Served,
  args: Json,
): Promise<Json> {
  if (args.list !== undefined) {
    const { method, field, id } = lists[args.list as keyof typeof lists];
    // A client refuses a whole list for one malformed item.
    const items = recordsIn(await listAll(request, method, field, MAX_LISTED)).filter(
      (item) => typeof item[id] === 'string',
    );
    return {
      [field]: items.map((item) =>
        withPrefix(sourceId, { ...item, name: `${sourceId}_${String(item.name ?? item[id])}` }),
      ),
    };
  }
  if (serves === 'resources') {
    const uri = withoutPrefix(args.uri, resourcePrefix(sourceId));
    const { contents } = requireComplete(await request('resources/read', { uri }));
    return { contents: recordsIn([contents].flat()).map((each) => withPrefix(sourceId, each)) };
  }
  const name = withoutPrefix(args.name, `${sourceId}_`);
  const { description, messages } = requireComplete(
    await request('prompts/get', { name, arguments: args.arguments }),
  );
  return { description, messages };
}

/** Every page of a list, or a little more than `max` items. */
export async function listAll(
  request: Requester,
  method: string,
  field: string,
  max: number,
): Promise<unknown[]> {
  let items: unknown[] = [];
  const cursors = new Set<unknown>();
  for (let cursor: unknown; !cursors.has(cursor) && items.length <= max;) {
    cursors.add(cursor);
    const page = await request(method, { cursor });
    items = items.concat(page[field] ?? []);
    cursor = page.nextCursor === '' ? undefined : (page.nextCursor ?? undefined);
  }
  return items;
}

/** So that a client can follow the links in a tool's result through Toolbooth. */
export function withPrefixedLinks(sourceId: string, result: Json): Json {
  if (!Array.isArray(result.content)) return result;
  const content = (result.content as Json[]).map((block) =>
    block.type === 'resource_link' ? withPrefix(sourceId, block) : block,
  );
  return { ...result, content };
}

function withPrefix(sourceId: string, item: Json): Json {
  const field = ['uri', 'uriTemplate'].find((name) => typeof item[name] === 'string');
  return field ? { ...item, [field]: resourcePrefix(sourceId) + String(item[field]) } : item;
}

function withoutPrefix(written: unknown, prefix: string): string {
  if (typeof written !== 'string') throw toolError('Say what to read, or give `list`.');
  return written.startsWith(prefix) ? written.slice(prefix.length) : written;
}
