import { setImmediate as nextTurn } from 'node:timers/promises';
import { isRecord, type JsonSchema, roundNumbers } from '@toolbooth/contracts';
import type { Egress } from '@toolbooth/egress';
import { entriesOf, type Json, toRecord } from '../json.js';
import {
  addTool,
  type FoundTool,
  type HeaderArgument,
  ImportError,
  type Listing,
  MAX_NAME_LENGTH,
  MAX_TOOLS_PER_SOURCE,
  type SourceAddress,
  toText,
} from '../listing.js';
import { portableNames, toolSchemas, withoutUnion, withTypes } from '../schemas/publish-schema.js';
import { resolveReferences } from '../schemas/resolve-references.js';
import { simplifySchema } from '../schemas/simplify-schema.js';
import { connect, disconnect } from './connect.js';
import { listAll } from './resources-and-prompts.js';
import type { Requester } from './sessions.js';

export async function importMcp(
  egress: Egress,
  { url, headers }: SourceAddress,
  signal: AbortSignal,
): Promise<Listing> {
  const { connection, capabilities } = await connect(egress, new URL(url), { headers, signal });
  const others = (['resources', 'prompts'] as const).filter((name) => name in capabilities);
  const request: Requester = (method, params) => connection.request(method, params, { headers, signal });
  let offered: unknown[] = [];
  try {
    if ('tools' in capabilities || others.length === 0)
      offered = await listAll(request, 'tools/list', 'tools', MAX_TOOLS_PER_SOURCE);
  } finally {
    disconnect(connection, headers);
  }

  const listing: Listing = { tools: [], skipped: [], capabilities: others };
  const names = new Set<string>();
  for (const [index, each] of offered.entries()) {
    const tool = toRecord(each);
    await addTool(listing, toText(tool.name, MAX_NAME_LENGTH) || `Tool ${index + 1}`, () => {
      const { name } = tool;
      if (!isName(name))
        throw new ImportError(`Its name is not a text of 1 to ${MAX_NAME_LENGTH} characters.`);
      if (names.has(name)) throw new ImportError('The server lists another tool of this name.');
      names.add(name);
      return toFoundTool(name, roundNumbers(tool) as Json);
    });
    // Calls share this thread.
    await nextTurn(undefined, { signal });
  }
  return listing;
}

function isName(name: unknown): name is string {
  if (typeof name !== 'string') return false;
  return name !== '' && name.length <= MAX_NAME_LENGTH && name.isWellFormed() && !name.includes('\0');
}

async function toFoundTool(name: string, tool: Json): Promise<FoundTool> {
  const annotations = isRecord(tool.annotations) ? validAnnotations(tool.annotations) : undefined;
  const title = toText(tool.title, MAX_NAME_LENGTH) || toText(annotations?.title, MAX_NAME_LENGTH) || name;
  const headerArguments = headerArgumentsOf(tool.inputSchema, []);
  return {
    name,
    title,
    description: toText(tool.description) || title,
    ...argumentsOf(await readSchema(tool.inputSchema)),
    readOnly: annotations?.readOnlyHint === true,
    annotations,
    ...(isRecord(tool.outputSchema) && { outputSchema: withTypes(await readSchema(tool.outputSchema)) }),
    ...(headerArguments.length > 0 && { headerArguments }),
    ...(isRecord(tool.execution) && tool.execution.taskSupport === 'required' && { needsTask: true }),
  };
}

async function readSchema(schema: unknown): Promise<JsonSchema> {
  const hasReferences = isRecord(schema) && JSON.stringify(schema).includes('"$ref"');
  return simplifySchema(hasReferences ? await resolveReferences(schema) : schema, 'mcp');
}

/** A client refuses a whole list for one hint of the wrong type. */
function validAnnotations(annotations: Json): Json {
  return Object.fromEntries(
    Object.entries(annotations).filter(([name, value]) =>
      name === 'title' ? typeof value === 'string' : typeof value === 'boolean' || !name.endsWith('Hint'),
    ),
  );
}

function argumentsOf(
  schema: JsonSchema,
): Pick<FoundTool, 'inputSchema' | 'argumentSchema' | 'ownArgumentNames'> {
  const { properties = {}, required, ...rest } = withoutUnion(schema);
  const names = Object.keys(properties);
  const published = new Map(portableNames(names).map((portable, index) => [names[index] ?? '', portable]));
  const renamed = [...published].filter(([own, portable]) => own !== portable);
  if (renamed.length === 0) return toolSchemas(schema);
  return {
    ...toolSchemas({
      ...rest,
      properties: Object.fromEntries(
        Object.entries(properties).map(([own, each]) => [published.get(own) ?? own, each]),
      ),
      ...(required && { required: required.map((own) => published.get(own) ?? own) }),
    }),
    ownArgumentNames: Object.fromEntries(renamed.map(([own, portable]) => [portable, own])),
  };
}

function headerArgumentsOf(schema: unknown, path: string[]): HeaderArgument[] {
  const { 'x-mcp-header': header, properties } = toRecord(schema);
  if (typeof header === 'string' && /^[\w-]+$/.test(header)) return [{ path, header: header.toLowerCase() }];
  return entriesOf(properties).flatMap(([name, member]) => headerArgumentsOf(member, [...path, name]));
}
