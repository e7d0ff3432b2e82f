import { type JsonSchema, type ManagementOperation, type Permission, roles } from '@toolbooth/contracts';
import { z } from 'zod';
import { idempotencyHeader } from '../calls/call-request.js';
import { errorResponses } from '../errors/error-bodies.js';
import {
  embed,
  type Endpoint,
  type EndpointResponse,
  type EndpointRoute,
  pageOf,
} from '../routing/endpoint.js';

const whoMay = {
  spender: 'Takes an API key.',
  key: 'Takes an API key that is not a child key.',
  person: 'Takes a sign-in.',
  member: 'Takes a sign-in as a member of the organization, or the admin token.',
  admin: 'Takes a sign-in as an admin of the organization, or the admin token.',
  owner: 'Takes a sign-in as an owner of the organization, or the admin token.',
  manager: 'Takes the admin token, or a management token or sign-in for what its role may change.',
  operator: 'Takes the admin token, or a sign-in as an operator.',
};

export const listFormat = z
  .enum(['json', 'csv'])
  .default('json')
  .describe('With `csv`, every page is streamed as CSV.');

export function hasBody({ method }: ManagementOperation): boolean {
  return method !== 'GET' && method !== 'DELETE';
}

export function routeOf({ method, path, permission }: ManagementOperation): EndpointRoute {
  return { method, path, access: isForSpenders(permission) ? 'spender' : 'manager' };
}

export function managementEndpoint(operation: ManagementOperation): Endpoint {
  const { path, permission, input, list } = operation;
  const shape: z.ZodRawShape = { ...input.shape, ...(list?.csv && { format: listFormat }) };
  const fields = Object.entries(shape).filter(([field]) => !path.split('/').includes(`:${field}`));
  return {
    ...routeOf(operation),
    id: operation.name,
    tag: isForSpenders(permission) ? 'Account' : permission === 'operator' ? 'Operator' : 'Organization',
    summary: operation.summary,
    description:
      whoMay[permission] + (takesTokens(operation) ? ' A management token of that role works too.' : ''),
    params: shape,
    query: hasBody(operation) ? undefined : Object.fromEntries(fields),
    headers: operation.idempotent ? idempotencyHeader : undefined,
    body: hasBody(operation) && fields.length > 0 ? z.strictObject(Object.fromEntries(fields)) : undefined,
    responses: { [operation.creates ? 201 : 200]: successOf(operation), ...errorResponses },
  };
}

function isForSpenders(permission: Permission): boolean {
  return permission === 'spender' || permission === 'key';
}

function takesTokens({ permission, closedToTokens }: ManagementOperation): boolean {
  return roles.some((role) => role === permission) && !closedToTokens;
}

function successOf({ output, list }: ManagementOperation): EndpointResponse {
  // The gateway parses an answer before it sends it, so callers see the schema's output.
  const { $schema, ...parsed } = z.toJSONSchema(output, {
    io: 'output',
    unrepresentable: 'any',
  }) as JsonSchema;
  const data = embed(parsed);
  return {
    description: 'Success.',
    json: list ? pageOf(data) : z.object({ data }),
    mediaType: list?.csv ? 'text/csv' : undefined,
  };
}
