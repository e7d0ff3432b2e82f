import { Controller, Delete, Get, Header, Param, Req, Res } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import { listJobs } from '@toolbooth/contracts';
import { Jobs, JSON_TYPE, readInput, toJobBody } from '@toolbooth/gateway';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authentication } from '../callers/authentication.js';
import { RestCalls } from '../calls/rest-calls.js';
import { jobJsonOf } from './bodies.js';
import { jobsQuery } from './queries.js';

@Controller('v1/tools/jobs')
export class JobsController {
  constructor(
    private readonly authentication: Authentication,
    private readonly calls: RestCalls,
    private readonly jobs: Jobs,
    private readonly bus: Bus,
  ) {}

  @Get()
  async list(@Req() request: FastifyRequest): Promise<object> {
    const { projectId } = await this.authentication.spender(request);
    const page = await this.bus.request(listJobs, { projectId, ...readInput(jobsQuery, request.query) });
    return { data: page.items.map(toJobBody), next_cursor: page.nextCursor };
  }

  @Get(':id')
  @Header('content-type', JSON_TYPE)
  async get(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<string> {
    const job = await this.calls.findJob(id, request, reply);
    return jobJsonOf(job, await this.jobs.resultOf(job));
  }

  @Delete(':id')
  @Header('content-type', JSON_TYPE)
  async cancel(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<string> {
    const job = await this.jobs.cancel(await this.authentication.spender(request), id, reply.raw);
    return jobJsonOf(job, await this.jobs.resultOf(job));
  }
}
