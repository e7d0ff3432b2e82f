import type { Tool } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { providerLists, ToolCatalog } from '@toolbooth/gateway';
import { type Exchange, isModern } from '../protocol/exchange.js';
import { Results } from '../results/results.js';
import { jobToolDefinitions } from './job-tools.js';
import { isInScope } from './scope.js';
import { searchToolDefinitions } from './tool-search.js';

@Injectable()
export class ToolList {
  constructor(
    private readonly catalog: ToolCatalog,
    private readonly results: Results,
  ) {}

  async toolsFor(exchange: Exchange): Promise<Tool[]> {
    if (exchange.scope.searches) return searchToolDefinitions;
    const [tools, isAvailable] = await Promise.all([
      this.catalog.all(),
      this.catalog.availabilityFor(exchange.spender),
    ]);
    // No `outputSchema`: some clients check errors and pending jobs against it, and show the mismatch in their place.
    const listed = tools
      .filter((tool) => isInScope(tool, exchange))
      .map((tool) => ({
        name: tool.name,
        title: tool.title,
        description: tool.description,
        inputSchema: tool.inputSchema as Tool['inputSchema'],
        annotations: {
          title: tool.title,
          readOnlyHint: tool.readOnly,
          destructiveHint: !tool.readOnly,
          openWorldHint: true,
        },
        ...(tool.job && !isModern(exchange) && { execution: { taskSupport: 'optional' as const } }),
        _meta: { [this.results.metaKeys.providers]: providerLists(tool, isAvailable) },
      }));
    return [...listed, ...jobToolDefinitions];
  }
}
