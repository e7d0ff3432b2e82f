import { isRecord, type ManagementOperation, ToolboothError } from '@toolbooth/contracts';
import { readInput, refuseUnknownFields } from '@toolbooth/gateway';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

export type ManagementHttpRequest = FastifyRequest<{
  Params: Partial<Record<string, string>>;
  Querystring: Record<string, unknown>;
}>;

export const listFormat = z
  .enum(['json', 'csv'])
  .default('json')
  .describe('With `csv`, every page is streamed as CSV.');

export function hasBody({ method }: ManagementOperation): boolean {
  return method !== 'GET' && method !== 'DELETE';
}

export function readRequest(
  operation: ManagementOperation,
  { params, query, body = {} }: ManagementHttpRequest,
): { input: Record<string, unknown>; format: 'json' | 'csv' } {
  // A form or a script leaves an unused filter empty.
  const written = hasBody(operation)
    ? body
    : Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));
  if (!isRecord(written)) throw new ToolboothError('invalid_request', 'The body must be a JSON object.');
  const fields = Object.keys(operation.input.shape).filter((field) => !(field in params));
  refuseUnknownFields(written, operation.list?.csv ? [...fields, 'format'] : fields);

  const format = operation.list?.csv ? written.format : undefined;
  return {
    input: readInput(operation.input, { ...written, ...params }),
    format: readInput(listFormat, format, 'format'),
  };
}
