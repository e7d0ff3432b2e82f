import { gatewayServerOptions, prepareGatewayHttp } from '@toolbooth/gateway';
import type { ServiceDefinition } from '@toolbooth/service';
import { McpGatewayModule } from './mcp-gateway.module.js';
import { mcpSettings } from './settings.js';

export const mcpGateway: ServiceDefinition = {
  name: 'mcp-gateway',
  settings: mcpSettings,
  module: McpGatewayModule,
  needs: ['auth', 'router', 'billing'],
  fastify: gatewayServerOptions,
  prepareHttp: prepareGatewayHttp,
};
