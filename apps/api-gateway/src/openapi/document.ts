import { managementOperations, type ToolDescriptor, VERSION } from '@toolbooth/contracts';
import { filesEndpoints } from '../files/files.endpoints.js';
import { jobsEndpoints } from '../jobs/jobs.endpoints.js';
import { managementEndpoint } from '../management/management.endpoints.js';
import type { Endpoint } from '../routing/endpoint.js';
import { runEndpoint, runStyleEndpoints } from '../run-style/run-style.endpoints.js';
import { toolEndpoint, toolsEndpoints } from '../tools/tools.endpoints.js';
import { components } from './components.js';
import { toJsonSchema, toOperation } from './operation.js';

const tags = [
  { name: 'Tools', description: 'List and call tools with an API key.' },
  { name: 'Jobs', description: 'Follow and cancel calls that take minutes.' },
  { name: 'Account', description: 'The balance, limit and activity of the calling key.' },
  { name: 'Run style', description: 'A second view of the same calls, in a `success` and `data` envelope.' },
  { name: 'Organization', description: 'What members manage.' },
  { name: 'Operator', description: 'What the operator manages.' },
];

/** The whole REST API, from the same declarations that serve it. */
export function openApiDocument(tools: ToolDescriptor[]): object {
  const endpoints: Endpoint[] = [
    ...[toolsEndpoints, jobsEndpoints, filesEndpoints, runStyleEndpoints].flatMap(Object.values<Endpoint>),
    ...tools.flatMap((tool) => [toolEndpoint(tool), runEndpoint(tool)]),
    ...managementOperations.toSorted((a, b) => a.path.localeCompare(b.path)).map(managementEndpoint),
  ];
  const paths: Record<string, object> = {};
  for (const endpoint of endpoints) {
    const template = endpoint.path.replaceAll(/:(\w+)/g, '{$1}');
    paths[template] = { ...paths[template], [endpoint.method.toLowerCase()]: toOperation(endpoint) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Toolbooth',
      version: VERSION,
      description: [
        'Paid tools for AI agents, through one key. Amounts are exact numbers of US dollars.',
        'To try a call, make an API key in [the console](/) and give it as the bearer token. Calls from this page are charged as usual.',
      ].join('\n\n'),
    },
    servers: [{ url: '/' }],
    security: [{ bearer: [] }, { apiKey: [] }],
    tags,
    paths,
    components: {
      schemas: Object.fromEntries(
        Object.entries(components).map(([name, schema]) => [
          name,
          toJsonSchema(schema, { references: false }),
        ]),
      ),
      securitySchemes: {
        bearer: {
          type: 'http',
          scheme: 'bearer',
          description: 'An API key, management token or admin token.',
        },
        apiKey: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
      },
    },
  };
}
