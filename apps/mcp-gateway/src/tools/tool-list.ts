import type { Tool } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { canonicalToolName, type ToolDescriptor } from '@toolbooth/contracts';
import { providerLists, ToolCatalog } from '@toolbooth/gateway';
import { type Exchange, isModern } from '../protocol/exchange.js';
import { Results } from '../results/results.js';
import { jobToolDefinitions } from './job-tools.js';

@Injectable()
export class ToolList {
  constructor(
    private readonly catalog: ToolCatalog,
    private readonly results: Results,
  ) {}

  async toolsFor(exchange: Exchange): Promise<Tool[]> {
    const [tools, isAvailable] = await Promise.all([
      this.inScope(exchange),
      this.catalog.availabilityFor(exchange.spender),
    ]);
    // No `outputSchema`: some clients check errors and pending jobs against it, and show the mismatch in their place.
    const listed = tools.map((tool) => ({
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

  async inScope({ spender, scope }: Exchange): Promise<ToolDescriptor[]> {
    const tools = await this.catalog.listFor(spender, scope.useCase);
    return tools.filter(({ name }) => scope.tools?.includes(canonicalToolName(name)) ?? true);
  }
}
