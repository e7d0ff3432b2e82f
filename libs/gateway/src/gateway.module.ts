import { Module } from '@nestjs/common';
import { Callers } from './callers/callers.js';
import { ToolCalls } from './calls/tool-calls.js';
import { ToolCatalog } from './catalog/tool-catalog.js';
import { Jobs } from './jobs/jobs.js';

const shared = [Callers, ToolCatalog, ToolCalls, Jobs];

@Module({ providers: shared, exports: shared })
export class GatewayModule {}
