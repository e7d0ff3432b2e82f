import { Injectable } from '@nestjs/common';
import {
  type CallAnswer,
  canonicalToolName,
  isRecord,
  type Job,
  type Spender,
  ToolboothError,
} from '@toolbooth/contracts';
import {
  GENERATION_HEADER,
  Jobs,
  JSON_TYPE,
  readCallOptions,
  refuseUnknownFields,
  titleOf,
  ToolCalls,
  toSource,
} from '@toolbooth/gateway';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authentication } from '../callers/authentication.js';

export const LONGEST_WAIT_SECONDS = 55;

export type CallRequest = FastifyRequest<{ Params: { tool: string } }>;

/** What the two REST styles share: everything about a call but the shape of its answer. */
@Injectable()
export class RestCalls {
  constructor(
    private readonly authentication: Authentication,
    private readonly calls: ToolCalls,
    private readonly jobs: Jobs,
  ) {}

  /** `field` is where this style's body holds the tool's arguments. */
  async run(request: CallRequest, reply: FastifyReply, field: 'arguments' | 'input'): Promise<CallAnswer> {
    const spender = await this.authentication.spender(request);
    const { body = {}, headers } = request;
    const form = `Send {"${field}": {…}} with the tool's arguments inside, and optionally "provider" and "cache" beside it.`;
    if (!isRecord(body))
      throw new ToolboothError('invalid_request', `The body must be a JSON object. ${form}`);
    refuseUnknownFields(body, [field, 'provider', 'cache'], form);

    let answer = await this.calls.run(
      {
        generationId: request.id,
        spender,
        tool: canonicalToolName(request.params.tool),
        arguments: body[field] ?? {},
        source: titleOf(headers) ?? sourceOf(spender),
        ...readCallOptions({
          provider: body.provider,
          cache: body.cache,
          idempotencyKey: headers['idempotency-key'],
        }),
      },
      headers.traceparent,
    );
    if (answer.kind === 'job') {
      answer = { ...answer, job: await this.waitAsPreferred(spender, answer.job, request, reply) };
      reply.code(answer.job.status === 'running' ? 202 : 200);
    }
    if (answer.replayed) reply.header('idempotent-replayed', 'true');
    reply
      .type(JSON_TYPE)
      .header(GENERATION_HEADER, answer.kind === 'job' ? answer.job.id : answer.generationId);
    return answer;
  }

  async findJob(id: string, request: FastifyRequest, reply: FastifyReply): Promise<Job> {
    const spender = await this.authentication.spender(request);
    return this.waitAsPreferred(spender, await this.jobs.get(spender, id), request, reply);
  }

  private waitAsPreferred(
    spender: Spender,
    job: Job,
    { headers }: FastifyRequest,
    reply: FastifyReply,
  ): Promise<Job> {
    const seconds = Number(/\bwait\s*=\s*"?(\d+(?:\.\d+)?)/i.exec(String(headers.prefer))?.[1] ?? 0);
    return this.jobs.waitFor(spender, job, Math.min(seconds, LONGEST_WAIT_SECONDS) * 1000, reply.raw);
  }
}

function sourceOf({ kind, label }: Spender): string | null {
  if (kind === 'key') return null;
  return kind === 'member' ? 'Console' : toSource(label);
}
