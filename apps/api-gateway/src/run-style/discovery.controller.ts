import { Controller, Get, Header, Param, Req } from '@nestjs/common';
import {
  isUseCase,
  stringifyWithUsd,
  type ToolDescriptor,
  ToolboothError,
  useCases,
} from '@toolbooth/contracts';
import { type IsAvailable, JSON_TYPE, ToolCatalog } from '@toolbooth/gateway';
import type { FastifyRequest } from 'fastify';
import { Authentication } from '../callers/authentication.js';
import type { CallRequest } from '../calls/rest-calls.js';
import { discovered } from './envelope.js';
import { toComparison, toToolDetail, toToolSchemas, toToolSummary, toUseCases } from './tool-views.js';

@Controller('v1')
export class DiscoveryController {
  constructor(
    private readonly authentication: Authentication,
    private readonly catalog: ToolCatalog,
  ) {}

  @Get('tools/:tool')
  @Header('content-type', JSON_TYPE)
  detail(@Req() request: CallRequest): Promise<string> {
    return this.show(request, toToolDetail);
  }

  @Get('tools/:tool/schema')
  @Header('content-type', JSON_TYPE)
  schemas(@Req() request: CallRequest): Promise<string> {
    return this.show(request, toToolSchemas);
  }

  @Get('tools/:tool/compare')
  @Header('content-type', JSON_TYPE)
  compare(@Req() request: CallRequest): Promise<string> {
    return this.show(request, toComparison);
  }

  @Get('tools/:tool/use-cases')
  @Header('content-type', JSON_TYPE)
  useCasesOfTool(@Req() request: CallRequest): Promise<string> {
    return this.show(request, toUseCases);
  }

  @Get('use-cases')
  async useCases(@Req() request: FastifyRequest): Promise<object> {
    const tools = await this.catalog.listFor(await this.authentication.anyone(request));
    const slugs = tools.flatMap((tool): string[] => tool.useCases);
    const data = Object.entries(useCases).map(([slug, about]) => ({
      slug,
      ...about,
      tool_count: slugs.filter((other) => other === slug).length,
    }));
    return discovered(request, data);
  }

  @Get('use-cases/:slug/tools')
  @Header('content-type', JSON_TYPE)
  async toolsOfUseCase(@Param('slug') slug: string, @Req() request: FastifyRequest): Promise<string> {
    const caller = await this.authentication.anyone(request);
    if (!isUseCase(slug))
      throw new ToolboothError('not_found', 'There is no such use case. GET /v1/use-cases lists them.');
    const isAvailable = await this.catalog.availabilityFor(caller);
    const data = (await this.catalog.listFor(caller, slug)).map((tool) => toToolSummary(tool, isAvailable));
    return stringifyWithUsd(discovered(request, data));
  }

  private async show(
    request: CallRequest,
    view: (tool: ToolDescriptor, isAvailable: IsAvailable) => unknown,
  ): Promise<string> {
    const caller = await this.authentication.anyone(request);
    const tool = await this.catalog.find(request.params.tool, caller);
    return stringifyWithUsd(discovered(request, view(tool, await this.catalog.availabilityFor(caller))));
  }
}
