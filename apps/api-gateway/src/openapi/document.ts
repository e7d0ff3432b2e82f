import { type ToolDescriptor, VERSION } from '@toolbooth/contracts';
import { components } from './components.js';
import { managementEndpoints } from './management-endpoints.js';
import { endpointsOfTool, generalEndpoints } from './tool-endpoints.js';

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
  const paths: Record<string, object> = {};
  for (const { method, path, operation } of [
    ...generalEndpoints,
    ...tools.flatMap(endpointsOfTool),
    ...managementEndpoints(),
  ]) {
    const template = path.replaceAll(/:(\w+)/g, '{$1}');
    paths[template] = { ...paths[template], [method.toLowerCase()]: operation };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Toolbooth',
      version: VERSION,
      description: 'Paid tools for AI agents, through one key. Amounts are exact numbers of US dollars.',
    },
    servers: [{ url: '/' }],
    security: [{ bearer: [] }, { apiKey: [] }],
    tags,
    paths,
    components,
  };
}
