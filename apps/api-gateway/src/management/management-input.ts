import { createParamDecorator } from '@nestjs/common';
import {
  isRecord,
  type ManagementOperation,
  type ManagementRequest,
  ToolboothError,
} from '@toolbooth/contracts';
import { readIdempotencyKey, readInput, refuseUnknownFields } from '@toolbooth/gateway';
import type { FastifyRequest } from 'fastify';
import { hasBody, listFormat } from './management.endpoints.js';

export type ManagementHttpRequest = FastifyRequest<{
  Params: Partial<Record<string, string>>;
  Querystring: Record<string, unknown>;
}>;

export interface ParsedRequest {
  request: ManagementRequest;
  format: 'json' | 'csv';
}

/** Parses the path together with the query or the body, by the operation's `input`. */
export const ManagementInput = createParamDecorator(
  (operation: ManagementOperation, context): ParsedRequest => {
    const {
      caller,
      headers,
      params,
      query,
      body = {},
    } = context.switchToHttp().getRequest<ManagementHttpRequest>();
    // A form or a script leaves an unused filter empty.
    const given = hasBody(operation)
      ? body
      : Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));
    if (!isRecord(given)) throw new ToolboothError('invalid_request', 'The body must be a JSON object.');
    const fields = Object.keys(operation.input.shape).filter((field) => !(field in params));
    refuseUnknownFields(given, operation.list?.csv ? [...fields, 'format'] : fields);

    return {
      request: {
        caller,
        input: readInput(operation.input, { ...given, ...params }),
        idempotencyKey: operation.idempotent ? readIdempotencyKey(headers['idempotency-key']) : undefined,
      },
      format: readInput(listFormat, operation.list?.csv ? given.format : undefined, 'format'),
    };
  },
);
