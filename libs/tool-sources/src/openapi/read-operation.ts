import { entriesOf, type Json, toRecord } from '../json.js';
import { type FoundTool, type HttpOperation, ImportError, MAX_NAME_LENGTH, toText } from '../listing.js';
import { portableNames, toolSchemas } from '../schemas/publish-schema.js';
import { partsOf, simplifySchema } from '../schemas/simplify-schema.js';
import { readBody } from './read-body.js';
import { readParameters, type ReservedNames } from './read-parameters.js';

const READ_ONLY_METHODS = ['GET', 'HEAD', 'OPTIONS', 'QUERY'];
const UNSHOWN_HEADERS =
  /^(set-cookie2?|(proxy-)?authorization|(www|proxy)-authenticate|content-(type|length|encoding))$/;

/** An operation of an OpenAPI 3 document, with its references resolved, as a tool. */
export function readOperation(
  name: string,
  { method, baseUrl, path: written }: Pick<HttpOperation, 'method' | 'baseUrl' | 'path'>,
  operation: Json & { parameters: Json[] },
  reserved: ReservedNames,
): FoundTool {
  if (/^(TRACE|CONNECT)$/i.test(method))
    throw new ImportError(`${method} would show or pass on the source's credential.`);
  // Some documents tell operations on one path apart by a fragment, which is never sent.
  const path = written.replace(/#.*/s, '');
  const parameters = readParameters(operation.parameters, path, reserved);
  const body = readBody(operation.requestBody);
  const inputs = [...parameters, ...(body ? [{ ...body, parameter: { name: 'body', place: 'body' } }] : [])];
  const names = portableNames(
    inputs.map(({ parameter }) => parameter.name),
    inputs.map(({ parameter }) => parameter.place),
  );
  const argumentAt = (index: number): string => names[index] ?? '';

  const properties = inputs.map(({ description, schema }, index) => [
    argumentAt(index),
    asArgument(schema, description),
  ]);
  const required = names.filter((_name, index) => inputs[index]?.required);
  const title = toText(operation.summary, MAX_NAME_LENGTH);
  const responseHeaders = responseHeadersOf(operation);
  return {
    name,
    title: title || name,
    description:
      toText([...new Set([title, toText(operation.description)])].join('\n\n')) || `${method} ${path}`,
    ...toolSchemas(
      simplifySchema({ properties: Object.fromEntries(properties) as Json, required }, 'openapi'),
    ),
    readOnly: READ_ONLY_METHODS.includes(method),
    operation: {
      method,
      baseUrl,
      path,
      parameters: parameters.map(({ parameter }, index) => ({ ...parameter, argument: argumentAt(index) })),
      body: body && { ...body.encoding, argument: argumentAt(parameters.length) },
      ...(responseHeaders.length > 0 && { responseHeaders }),
    },
  };
}

/** An id that is `readOnly` in bodies is still an argument when a path uses its schema. */
function asArgument(schema: unknown, description: unknown): Json {
  const parts = partsOf([schema]);
  const writable = parts.some(({ readOnly }) => readOnly)
    ? parts.map(({ readOnly: _, allOf: __, ...part }) => part)
    : [schema];
  return { description, allOf: writable };
}

function responseHeadersOf({ responses }: Json): string[] {
  const names = entriesOf(responses)
    .flatMap(([, response]) => Object.keys(toRecord(toRecord(response).headers)))
    .map((name) => name.toLowerCase());
  return [...new Set(names)].filter((name) => !UNSHOWN_HEADERS.test(name));
}
