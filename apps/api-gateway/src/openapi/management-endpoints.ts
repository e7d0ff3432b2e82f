import { type JsonSchema, type ManagementOperation, managementOperations } from '@toolbooth/contracts';
import { hasBody, listFormat } from '../management/read-request.js';
import { failures } from './components.js';
import {
  type Endpoint,
  idempotencyHeader,
  json,
  jsonBody,
  jsonSchemaOf,
  objectOf,
  parametersOf,
} from './parts.js';

const whoMay = {
  spender: 'Takes an API key.',
  person: 'Takes a sign-in.',
  member: 'Takes a sign-in as a member of the organization, or the admin token.',
  admin: 'Takes a sign-in as an admin of the organization, or the admin token.',
  owner: 'Takes a sign-in as an owner of the organization, or the admin token.',
  operator: 'Takes the admin token, or a sign-in as an operator.',
};

export function managementEndpoints(): Endpoint[] {
  return managementOperations.toSorted((a, b) => a.path.localeCompare(b.path)).map(toEndpoint);
}

function toEndpoint(declared: ManagementOperation): Endpoint {
  const { method, path, permission } = declared;
  const input = jsonSchemaOf(declared.input, 'input');
  const isInPath = (field: string): boolean => path.split('/').includes(`:${field}`);
  const fields = pick(input, (field) => !isInPath(field));
  if (declared.list?.csv)
    fields.properties = { ...fields.properties, format: jsonSchemaOf(listFormat, 'input') };
  const operation = {
    operationId: declared.name,
    summary: declared.summary,
    description: whoMay[permission],
    tags: [permission === 'spender' ? 'Account' : permission === 'operator' ? 'Operator' : 'Organization'],
    parameters: [
      ...parametersOf('path', pick(input, isInPath)),
      ...(hasBody(declared) ? [] : parametersOf('query', fields)),
      ...(declared.idempotent ? idempotencyHeader : []),
    ],
    requestBody:
      hasBody(declared) && Object.keys(fields.properties ?? {}).length > 0 ? jsonBody(fields) : undefined,
    responses: { [declared.creates ? 201 : 200]: successOf(declared), ...failures },
  };
  return { method, path, operation };
}

function successOf({ output, list }: ManagementOperation): object {
  const data = jsonSchemaOf(output, 'output');
  if (!list) return json(objectOf({ data }));
  const page = json(
    objectOf({ data: { type: 'array', items: data }, next_cursor: { type: ['string', 'null'] } }),
  );
  return list.csv ? { ...page, content: { ...page.content, 'text/csv': {} } } : page;
}

function pick(
  { properties = {}, required = [] }: JsonSchema,
  isWanted: (field: string) => boolean,
): JsonSchema {
  return {
    type: 'object',
    properties: Object.fromEntries(Object.entries(properties).filter(([field]) => isWanted(field))),
    required: required.filter(isWanted),
    additionalProperties: false,
  };
}
