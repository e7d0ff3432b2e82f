import { Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import { canonicalToolName, type Failure, type Job, type ToolResult } from '@toolbooth/contracts';
import { Jobs, JSON_TYPE, ToolCatalog, toUsageBody, withMember } from '@toolbooth/gateway';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type CallRequest, RestCalls } from '../calls/rest-calls.js';
import { toRunError } from './envelope.js';
import { runNameOf, toRunResultJson } from './renames.js';

const CANCELLED = {
  code: 'CL_CANCELLED',
  message: 'The job was cancelled.',
  http_status: 409,
  retryable: false,
};

@Controller('v1')
export class RunController {
  constructor(
    private readonly calls: RestCalls,
    private readonly catalog: ToolCatalog,
    private readonly jobs: Jobs,
  ) {}

  @Post('run/:tool')
  async run(@Req() request: CallRequest, @Res() reply: FastifyReply): Promise<void> {
    const startedAt = Date.now();
    const answer = await this.calls.run(request, reply.code(200), 'input');
    const tool = canonicalToolName(request.params.tool);
    if (answer.kind === 'result') return void reply.send(envelopeOf(tool, answer, Date.now() - startedAt));

    const { job } = answer;
    const resultJson = await this.jobs.resultOf(job);
    if (resultJson !== undefined && job.usage) {
      const result = { ...job, generationId: job.id, resultJson, usage: job.usage, cached: false };
      return void reply.send(envelopeOf(tool, result, executionMsOf(job)));
    }
    // However else it stands, the caller learns of it as of any job: by its status.
    const meta = { tool: runNameOf(tool), provider: upstreamOf(job) };
    const reference = await this.referenceTo(job);
    void reply
      .code(202)
      .send({ ...reference, status: job.status === 'running' ? 'pending' : 'failed', meta });
  }

  @Get('status/:id')
  async status(
    @Param('id') id: string,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const job = await this.calls.findJob(id, request, reply);
    const resultJson = await this.jobs.resultOf(job);
    const data = JSON.stringify({
      ...(await this.referenceTo(job)),
      error: errorOf(job.status, job.error),
      execution_ms: executionMsOf(job),
      created_at: new Date(job.createdAt).toISOString(),
      completed_at: job.endedAt === null ? null : new Date(job.endedAt).toISOString(),
    });
    const output = resultJson === undefined ? 'null' : toRunResultJson(job.tool, resultJson);
    const meta = {
      request_id: request.id,
      provider: upstreamOf(job),
      usage: job.usage ? toUsageBody(job.usage) : undefined,
    };
    const envelope = withMember(
      JSON.stringify({ success: true, meta }),
      'data',
      withMember(data, 'output', output),
    );
    void reply.type(JSON_TYPE).send(envelope);
  }

  private async referenceTo({ id, tool, status }: Job): Promise<object> {
    const descriptor =
      status === 'running' ? await this.catalog.find(tool).catch(() => undefined) : undefined;
    return {
      status: { running: 'processing', completed: 'completed', failed: 'failed', cancelled: 'failed' }[
        status
      ],
      job_id: id,
      request_id: id,
      poll_url: `/v1/status/${id}`,
      estimated_seconds: descriptor?.job?.estimatedSeconds ?? null,
    };
  }
}

function envelopeOf(
  tool: string,
  result: Omit<ToolResult, 'kind' | 'replayed'>,
  durationMs: number | null,
): string {
  const meta = JSON.stringify({
    duration_ms: durationMs,
    provider: upstreamOf(result),
    request_id: result.generationId,
    cached: result.cached || undefined,
    usage: toUsageBody(result.usage),
  });
  const data = toRunResultJson(tool, result.resultJson);
  return `{"success":true,"tool":${JSON.stringify(runNameOf(tool))},"data":${data},"meta":${meta}}`;
}

function upstreamOf({ provider, servedBy }: Pick<Job, 'provider' | 'servedBy'>): string {
  return servedBy ?? provider;
}

function executionMsOf({ createdAt, endedAt }: Job): number | null {
  return endedAt === null ? null : endedAt - createdAt;
}

function errorOf(status: Job['status'], failure: Failure | null): object | null {
  if (status === 'cancelled') return CANCELLED;
  return failure && toRunError(failure);
}
