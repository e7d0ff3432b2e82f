import type { ServiceName } from '@toolbooth/contracts';
import type { ServiceDefinition } from '@toolbooth/service';

/** Lazy loaders of every service, in shutdown order: callers before the services that they call. */
export const services = new Map<ServiceName, () => Promise<ServiceDefinition>>([
  ['api-gateway', async () => (await import('@toolbooth/api-gateway')).apiGateway],
  ['mcp-gateway', async () => (await import('@toolbooth/mcp-gateway')).mcpGateway],
  ['jobs', async () => (await import('@toolbooth/jobs')).jobs],
  ['router', async () => (await import('@toolbooth/router')).router],
  ['auth', async () => (await import('@toolbooth/auth')).auth],
  ['billing', async () => (await import('@toolbooth/billing')).billing],
]);
