import { Controller, Get, Post, Req, Res } from '@nestjs/common';
import { canonicalToolName } from '@toolbooth/contracts';
import { isFor, Jobs, JSON_TYPE, readInput, readUseCase, ToolCatalog, withMember } from '@toolbooth/gateway';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authentication } from '../callers/authentication.js';
import { type CallRequest, RestCalls } from '../calls/rest-calls.js';
import { discovered, isRunStyle } from '../run-style/envelope.js';
import { toToolSummary } from '../run-style/tool-views.js';
import { jobJsonOf, resultJsonOf, toolFormats } from './bodies.js';
import { toolsQuery } from './queries.js';

@Controller('v1/tools')
export class ToolsController {
  constructor(
    private readonly authentication: Authentication,
    private readonly catalog: ToolCatalog,
    private readonly calls: RestCalls,
    private readonly jobs: Jobs,
  ) {}

  /** Both styles list their tools here. */
  @Get()
  async list(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const caller = await this.authentication.anyone(request);
    const { use_case, format } = readInput(toolsQuery, request.query);
    const useCase = readUseCase(use_case);
    const inRunStyle = isRunStyle(request);
    const view = inRunStyle && !format ? toToolSummary : toolFormats[format ?? 'toolbooth'];
    const data = await this.catalog.listJson(caller, [inRunStyle, format, useCase], (tool, isAvailable) =>
      isFor(useCase, tool) ? view(tool, isAvailable) : undefined,
    );
    const body = inRunStyle
      ? withMember(JSON.stringify(discovered(request, undefined)), 'data', data)
      : `{"data":${data}}`;
    void reply.type(JSON_TYPE).send(body);
  }

  @Post(':tool')
  async call(@Req() request: CallRequest, @Res() reply: FastifyReply): Promise<void> {
    const answer = await this.calls.run(request, reply.code(200), 'arguments');
    if (answer.kind === 'result')
      return void reply.send(resultJsonOf(canonicalToolName(request.params.tool), answer));
    const { job } = answer;
    void reply
      .header('location', `/v1/tools/jobs/${job.id}`)
      .send(jobJsonOf(job, await this.jobs.resultOf(job)));
  }
}
