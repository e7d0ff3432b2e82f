import { Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { GatewayModule } from '@toolbooth/gateway';
import { ErrorFilter } from './http/error-filter.js';
import { McpController } from './http/mcp.controller.js';
import { Origins } from './http/origins.js';
import { ResourceMetadataController } from './http/resource-metadata.controller.js';
import { Dispatcher } from './protocol/dispatcher.js';
import { Pages } from './results/pages.js';
import { Results } from './results/results.js';
import { Tasks } from './tasks/tasks.js';
import { JobTools } from './tools/job-tools.js';
import { ToolCaller } from './tools/tool-caller.js';
import { ToolList } from './tools/tool-list.js';
import { ToolSearch } from './tools/tool-search.js';

@Module({
  imports: [GatewayModule],
  controllers: [McpController, ResourceMetadataController],
  providers: [
    { provide: APP_FILTER, useClass: ErrorFilter },
    Origins,
    Dispatcher,
    ToolList,
    ToolCaller,
    ToolSearch,
    JobTools,
    Tasks,
    Results,
    Pages,
  ],
})
export class McpGatewayModule {}
