import type { JsonSchema } from '@toolbooth/contracts';
import { z } from 'zod';
import type { Endpoint, EndpointResponse } from '../routing/endpoint.js';
import { components } from './components.js';

const componentNames = new Map<unknown, string>(
  Object.entries(components).map(([name, schema]) => [schema, name]),
);

/** With `references`, each component inside it becomes a `$ref`. */
export function toJsonSchema(schema: z.ZodType, { references = true } = {}): JsonSchema {
  const { $schema, ...converted } = z.toJSONSchema(schema, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      const name = references && componentNames.get(zodSchema);
      if (!name) return;
      for (const keyword of Object.keys(jsonSchema)) Reflect.deleteProperty(jsonSchema, keyword);
      jsonSchema.$ref = `#/components/schemas/${name}`;
    },
  }) as JsonSchema;
  return converted;
}

/** An endpoint as an OpenAPI operation object. */
export function toOperation(endpoint: Endpoint): object {
  const { path, params, query, headers, body, example } = endpoint;
  const schema = body && toJsonSchema(body);
  const pathNames = path.match(/(?<=:)\w+/g) ?? [];
  const responses = Object.entries(endpoint.responses).map(([status, response]) => [
    status,
    response &&
      toResponse(response instanceof z.ZodType ? { description: 'Success.', json: response } : response),
  ]);
  return {
    operationId: endpoint.id,
    summary: endpoint.summary,
    description: endpoint.description,
    tags: [endpoint.tag],
    security: endpoint.access === 'public' ? [] : undefined,
    parameters: [
      ...toParameters(
        'path',
        Object.fromEntries(pathNames.map((name) => [name, params?.[name] ?? z.string()])),
      ),
      ...toParameters('query', query),
      ...toParameters('header', headers),
    ],
    requestBody: schema && {
      required: true,
      content: { 'application/json': { schema, example: example ?? blankOf(schema) } },
    },
    responses: Object.fromEntries(responses) as object,
  };
}

/** Only the required fields, to be filled in. With no example, a viewer invents a value for every field and sends it. */
function blankOf({ type, properties, required = [] }: JsonSchema): unknown {
  if (properties) return Object.fromEntries(required.map((name) => [name, blankOf(properties[name] ?? {})]));
  return type === 'array' ? [] : type === 'boolean' ? false : '';
}

function toParameters(location: 'path' | 'query' | 'header', shape: z.ZodRawShape = {}): object[] {
  const { properties = {}, required = [] } = toJsonSchema(z.object(shape));
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: location,
    required: location === 'path' || required.includes(name),
    description: schema.description,
    schema,
  }));
}

function toResponse({ description, json, mediaType }: EndpointResponse): object {
  return {
    description,
    content: {
      'application/json': json && { schema: toJsonSchema(json) },
      ...(mediaType && { [mediaType]: {} }),
    },
  };
}
