import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  type Caller,
  canonicalToolName,
  describeTools,
  type getGeneration,
  type GovernedTool,
  governResult,
  hasCode,
  isSpender,
  mayCall,
  needsJsonText,
  type OutputOf,
  parseExactJson,
  policyOf,
  ToolboothError,
  type ToolCatalog,
} from '@toolbooth/contracts';
import { TOO_LARGE } from '../holds/entry.js';
import { NamesService } from '../names/names.service.js';
import { Prisma } from '../prisma.js';
import { type ActivityFilters, ActivityRepository } from './activity.repository.js';
import { spanOf, visibleTo } from './filters.js';

/** One call's whole record, with what its organization keeps of its arguments and result. */
@Injectable()
export class GenerationsService {
  private catalog: ToolCatalog | undefined;

  constructor(
    private readonly prisma: Prisma,
    private readonly repository: ActivityRepository,
    private readonly bus: Bus,
    private readonly names: NamesService,
  ) {}

  async get(
    reader: Caller,
    asked: ActivityFilters & { id: string },
  ): Promise<OutputOf<typeof getGeneration>> {
    const query = visibleTo(reader, { ...asked, refused: true });
    const key = { organizationId: query.organization_id ?? '', id: query.id };
    const [record] = await this.repository.findByKeys([key], query, spanOf({}));
    if (!record) {
      const message = 'There is no record with this id. A call gets its record when it ends.';
      throw new ToolboothError('generation_not_found', message, { param: 'id' });
    }
    await this.names.addTo([record], reader);
    const details = await this.prisma.entryDetails.findFirst({ where: key });
    const show = async (json: string | null | undefined): Promise<unknown> =>
      forBus(await this.visiblePart(reader, record.tool, json ? parseExactJson(json) : null));
    return {
      ...record,
      arguments: await show(details?.arguments),
      result: await show(details?.result),
      too_large: (['arguments', 'result'] as const).filter((field) => details?.[field] === TOO_LARGE),
    };
  }

  /** Holds what was stored to its reader's rules, as a job is: null if they may see none. Those who manage have no rules. */
  private async visiblePart(reader: Caller, toolName: string, result: unknown): Promise<unknown> {
    if (result === null || !isSpender(reader)) return result;
    const tool = await this.findTool(toolName);
    if (!mayCall(reader, tool)) return null;
    try {
      return governResult(policyOf(reader), tool.pages, result);
    } catch (error) {
      if (hasCode(error, 'domain_not_allowed')) return null;
      throw error;
    }
  }

  private async findTool(name: string): Promise<GovernedTool> {
    const latest = await this.bus.request(describeTools, { knownVersion: this.catalog?.version });
    if (latest.tools) this.catalog = latest;
    const tool = this.catalog?.tools?.find((each) => canonicalToolName(each.name) === name);
    return tool ?? { name, readOnly: false, providers: [] };
  }
}

function forBus(value: unknown): unknown {
  return needsJsonText(value) ? JSON.stringify(value) : value;
}
