import { isRecord } from '@toolbooth/contracts';
import { CORE_SCHEMA, load, mergeTag } from 'js-yaml';
import { entriesOf, type Json, recordsIn } from '../json.js';
import { addTool, ImportError, type Listing, MAX_NAME_LENGTH, toText } from '../listing.js';
import { brokenReference, resolveReferences } from '../schemas/resolve-references.js';
import { readOperation } from './read-operation.js';
import { parametersOf, type ReservedNames } from './read-parameters.js';
import { swaggerServer, upgradeOperation } from './swagger.js';

export interface FetchedDocument {
  bytes: Uint8Array;
  url: string;
  baseUrl: string | null;
  reserved: ReservedNames;
}

const METHODS = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options', 'trace', 'query'];
const yamlSchema = CORE_SCHEMA.withTags(mergeTag);

/** Makes a tool of each operation of a Swagger 2.0 or OpenAPI 3 document. */
export async function readDocument(
  fetched: FetchedDocument,
  fetchFile: (url: string) => Promise<Uint8Array | undefined>,
): Promise<Listing> {
  const written = parse(fetched.bytes);
  const isSwagger = /^2(\.0)?$/.test(String(written.swagger));
  if (!isSwagger && !/^3(\.[0-2](\.|$)|$)/.test(String(written.openapi)))
    throw new ImportError(
      'The document is not Swagger 2.0 or OpenAPI 3.0 to 3.2: it needs an `openapi` field that says so.',
    );
  const read = async (url: string): Promise<Json> => parse((await fetchFile(url)) ?? new Uint8Array());
  const document = await resolveReferences(written, { url: fetched.url, read });
  const baseUrlOf = (...owners: Json[]): string | undefined =>
    (
      fetched.baseUrl ?? serverOf(isSwagger ? [swaggerServer(document)] : serversOf(owners), fetched.url)
    )?.replace(/\/+$/, '');

  const listing: Listing = { tools: [], skipped: [] };
  const names = new Set<string>();
  for (const [path, item] of entriesOf(document.paths)) {
    if (!path.startsWith('/') || !isRecord(item)) continue;
    if (typeof item.$ref === 'string')
      listing.skipped.push({
        name: toText(path, MAX_NAME_LENGTH),
        cause: brokenReference(item.$ref).message,
      });
    for (const [method, declared] of operationsOf(item)) {
      const name = uniqueName(declared, method, path, names);
      await addTool(listing, name, () => {
        const baseUrl = baseUrlOf(declared, item, document);
        if (baseUrl === undefined) throw new ImportError('Its server is not an http address. Set base_url.');
        const operation = { ...declared, parameters: parametersOf(item, declared) };
        const upgraded = isSwagger ? upgradeOperation(operation, document) : operation;
        return readOperation(name, { method, baseUrl, path }, upgraded, fetched.reserved);
      });
    }
  }
  // Without `servers` at the top, every operation may name its own.
  const main = isSwagger || document.servers ? baseUrlOf(document) : listing.tools[0]?.operation?.baseUrl;
  return { ...listing, origin: main && new URL(main).origin };
}

function parse(bytes: Uint8Array): Json {
  // The resolver would refuse the whole document for one `file:` reference. Renamed, it is only unreadable.
  const text = new TextDecoder().decode(bytes).replace(/(\$ref["']?: ?["']?)file:/g, '$1local-file:');
  let parsed: unknown;
  try {
    // YAML would read JSON too, but many times slower.
    parsed = /^\s*\{\s*"/.test(text) ? JSON.parse(text) : load(text, { schema: yamlSchema, json: true });
  } catch (error) {
    throw new ImportError(
      `The document is neither JSON nor YAML: ${(error as Error).message.split('\n')[0] ?? ''}`,
    );
  }
  if (typeof parsed !== 'object' || parsed === null)
    throw new ImportError('The document is not Swagger 2.0 or OpenAPI 3.0 to 3.2: it is not an object.');
  return parsed as Json;
}

function operationsOf(item: Json): [method: string, operation: Json][] {
  const others = entriesOf(item.additionalOperations);
  return [...METHODS.map((method) => [method.toUpperCase(), item[method]]), ...others].filter(
    (entry): entry is [string, Json] => isRecord(entry[1]),
  );
}

/** Documents do repeat an `operationId`, though they may not. */
function uniqueName({ operationId }: Json, method: string, path: string, taken: Set<string>): string {
  const byPath = `${method.toLowerCase()}${path}`.replace(/\W+/g, '_').replace(/_$/, '');
  const wanted = toText(operationId, MAX_NAME_LENGTH) || toText(byPath, MAX_NAME_LENGTH);
  let name = wanted;
  for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
  taken.add(name);
  return name;
}

function serversOf(owners: Json[]): Json[] {
  const lists = owners.map(({ servers }) => recordsIn(servers));
  return lists.find((list) => list.length > 0) ?? [{ url: '/' }];
}

/** The first that speaks HTTP. */
function serverOf(servers: Json[], documentUrl: string): string | undefined {
  const urls = servers.map((server) => {
    const variables = (server.variables ?? {}) as Partial<Record<string, { default?: string }>>;
    const filled = toText(server.url).replace(
      /\{([^}]+)\}/g,
      (_, name: string) => variables[name]?.default ?? '',
    );
    return URL.parse(filled || '/', documentUrl);
  });
  const url = urls.find((each) => each && /^https?:$/.test(each.protocol));
  return url ? url.origin + url.pathname : undefined;
}
