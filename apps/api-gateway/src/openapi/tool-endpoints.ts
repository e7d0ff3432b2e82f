import { FILES_PATH, type JsonSchema, type ToolDescriptor } from '@toolbooth/contracts';
import { LONGEST_WAIT_SECONDS } from '../calls/rest-calls.js';
import { runNameOf, toRunOutputSchema } from '../run-style/renames.js';
import { jobsQuery, toolsQuery } from '../tools-style/queries.js';
import { type ComponentName, failures, ref } from './components.js';
import {
  type Endpoint,
  idempotencyHeader,
  json,
  jsonBody,
  jsonSchemaOf,
  objectOf,
  parametersOf,
  pathParameter,
} from './parts.js';

const runFailures = { default: json(ref('RunError'), 'A refusal or a fault.') };
const preferHeader = parametersOf('header', {
  properties: {
    Prefer: {
      type: 'string',
      description: `\`wait=N\` waits up to N seconds (at most ${LONGEST_WAIT_SECONDS}) for a job to end.`,
    },
  },
});
const STARTED = 'The job is running.';

function callBody(field: string, input: JsonSchema, example?: unknown): object {
  const schema = objectOf({ [field]: input, provider: ref('Routing'), cache: ref('Cache') }, [
    'provider',
    'cache',
  ]);
  return jsonBody(schema, example && { [field]: example });
}

function narrowed(name: ComponentName, field: string, schema: JsonSchema): JsonSchema {
  return { allOf: [ref(name), { type: 'object', properties: { [field]: schema } }] };
}

/** A tool's own two routes. */
export function endpointsOfTool(tool: ToolDescriptor): Endpoint[] {
  const { name, title: summary, description, job } = tool;
  const common = { summary, description, parameters: [...idempotencyHeader, ...(job ? preferHeader : [])] };
  const inToolsStyle = {
    ...common,
    operationId: `tools.${name}`,
    tags: ['Tools'],
    requestBody: callBody('arguments', tool.inputSchema, tool.example),
    responses: {
      200: json(narrowed(job ? 'Job' : 'Result', 'result', tool.outputSchema)),
      202: job ? json(ref('Job'), STARTED) : undefined,
      ...failures,
    },
  };
  const inRunStyle = {
    ...common,
    operationId: `run.${name}`,
    tags: ['Run style'],
    requestBody: callBody('input', tool.inputSchema, tool.example),
    responses: {
      200: json(narrowed('RunResult', 'data', toRunOutputSchema(tool))),
      202: job ? json(ref('RunJob'), STARTED) : undefined,
      ...runFailures,
    },
  };
  return [
    { method: 'POST', path: `/v1/tools/${name}`, operation: inToolsStyle },
    { method: 'POST', path: `/v1/run/${runNameOf(name)}`, operation: inRunStyle },
  ];
}

function endpoint(route: string, operationId: string, summary: string, rest: object): Endpoint {
  const [method = '', path = ''] = route.split(' ');
  return { method, path, operation: { operationId, summary, ...rest } };
}

function discovery(path: string, operationId: string, summary: string, data: ComponentName): Endpoint {
  const parameter = /:(\w+)/.exec(path)?.[1];
  return endpoint(`GET ${path}`, `discovery.${operationId}`, summary, {
    tags: ['Run style'],
    parameters: parameter === undefined ? [] : pathParameter(parameter),
    responses: {
      200: json(objectOf({ success: { const: true }, data: ref(data), meta: ref('RunMeta') })),
      ...runFailures,
    },
  });
}

/** The routes that are the same whatever the tools are. */
export const generalEndpoints: Endpoint[] = [
  endpoint('GET /v1/tools', 'catalog.list', 'List the tools', {
    tags: ['Tools'],
    description: 'A request with `X-API-Key` and no `Authorization` gets the run style’s list.',
    parameters: parametersOf('query', jsonSchemaOf(toolsQuery, 'input')),
    responses: { 200: json(objectOf({ data: { type: 'array', items: ref('Tool') } })), ...failures },
  }),
  endpoint('POST /v1/tools/:tool', 'catalog.call', 'Call any tool', {
    tags: ['Tools'],
    parameters: [...pathParameter('tool'), ...idempotencyHeader, ...preferHeader],
    requestBody: callBody('arguments', { type: 'object', additionalProperties: true }),
    responses: {
      200: json({ anyOf: [ref('Result'), ref('Job')] }),
      202: json(ref('Job'), STARTED),
      ...failures,
    },
  }),
  endpoint('GET /v1/tools/jobs', 'jobs.list', 'List this project’s jobs, newest first', {
    tags: ['Jobs'],
    parameters: parametersOf('query', jsonSchemaOf(jobsQuery, 'input')),
    responses: {
      200: json(
        objectOf({ data: { type: 'array', items: ref('Job') }, next_cursor: { type: ['string', 'null'] } }),
      ),
      ...failures,
    },
  }),
  endpoint('GET /v1/tools/jobs/:id', 'jobs.get', 'Get a job, with its result once it has completed', {
    tags: ['Jobs'],
    parameters: [...pathParameter('id'), ...preferHeader],
    responses: { 200: json(ref('Job')), ...failures },
  }),
  endpoint('DELETE /v1/tools/jobs/:id', 'jobs.cancel', 'Cancel a job', {
    tags: ['Jobs'],
    parameters: pathParameter('id'),
    responses: { 200: json(ref('Job')), ...failures },
  }),
  endpoint(`GET ${FILES_PATH}/:id`, 'files.get', 'Download a file that a job made', {
    tags: ['Jobs'],
    security: [],
    parameters: pathParameter('id'),
    responses: { 200: { description: 'The file.', content: { 'image/*': {} } }, ...failures },
  }),
  discovery('/v1/status/:request_id', 'status', 'Get a job’s status and output', 'RunStatus'),
  discovery('/v1/tools/:tool', 'tool', 'Get a tool’s providers and prices', 'RunToolDetail'),
  discovery('/v1/tools/:tool/schema', 'schemas', 'Get a tool’s JSON Schemas', 'RunToolSchemas'),
  discovery('/v1/tools/:tool/compare', 'compare', 'Compare a tool’s providers', 'RunComparison'),
  discovery('/v1/tools/:tool/use-cases', 'useCasesOfTool', 'List a tool’s use cases', 'RunToolUseCases'),
  discovery('/v1/use-cases', 'useCases', 'List the use cases', 'RunUseCases'),
  discovery('/v1/use-cases/:slug/tools', 'toolsOfUseCase', 'List a use case’s tools', 'RunToolList'),
];
