import { applyDecorators, Header, HttpCode, RequestMapping, RequestMethod } from '@nestjs/common';
import type { JsonSchema } from '@toolbooth/contracts';
import { JSON_TYPE } from '@toolbooth/gateway';
import { z } from 'zod';
import { Access, type AccessLevel } from '../auth/auth.guard.js';

/** One REST call. `@Route` serves it, and the OpenAPI document describes it. */
export interface Endpoint {
  /** The OpenAPI operation id. */
  id: string;
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With parameters written as `:name`. */
  path: string;
  access: AccessLevel;
  tag: 'Tools' | 'Jobs' | 'Account' | 'Run style' | 'Organization' | 'Operator';
  summary: string;
  description?: string;
  /** Path parameters that this does not name are any text. */
  params?: z.ZodRawShape;
  query?: z.ZodRawShape;
  headers?: z.ZodRawShape;
  body?: z.ZodType;
  example?: object;
  /** By status. A schema alone is a successful answer in JSON. */
  responses: Record<string, z.ZodType | EndpointResponse | undefined>;
}

export type EndpointRoute = Pick<Endpoint, 'method' | 'path' | 'access'>;

export interface EndpointResponse {
  description: string;
  json?: z.ZodType;
  /** A media type other than JSON. */
  mediaType?: string;
}

/** A handler may return its JSON as a string, so that a result is never parsed to be written again. */
export function Route({ method, path, access }: EndpointRoute): MethodDecorator {
  return applyDecorators(
    RequestMapping({ method: RequestMethod[method], path }),
    Access(access),
    HttpCode(200),
    Header('content-type', JSON_TYPE),
  );
}

export function pageOf(item: z.ZodType): z.ZodType {
  return z.object({ data: z.array(item), next_cursor: z.string().nullable() });
}

/** Publishes a ready JSON Schema, such as a tool's, inside a zod schema. It validates nothing. */
export function embed(schema: JsonSchema): z.ZodType {
  return z.unknown().meta(schema);
}

/** A shared shape, with one of its fields given a tool's own schema. */
export function narrow(shape: z.ZodType, field: string, schema: JsonSchema): z.ZodType {
  return z.intersection(shape, embed({ type: 'object', properties: { [field]: schema } }));
}
