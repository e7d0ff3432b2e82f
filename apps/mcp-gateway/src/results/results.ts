import type { CallToolResult } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import { type Failure, type Job, toErrorBody, type ToolResult } from '@toolbooth/contracts';
import { Jobs, toJobBody, toUsageBody } from '@toolbooth/gateway';
import { SETTINGS } from '@toolbooth/service';
import type { Exchange } from '../protocol/exchange.js';
import type { McpSettings } from '../settings.js';
import { Pages } from './pages.js';

const CANCELLED = 'The job was cancelled.';

type MetaKey = 'generation' | 'providers' | 'provider' | 'cache' | 'idempotencyKey';

/** Turns whatever a call came to into a tool result. */
@Injectable()
export class Results {
  readonly metaKeys: Record<MetaKey, string>;

  constructor(
    private readonly pages: Pages,
    private readonly jobs: Jobs,
    @Inject(SETTINGS) settings: McpSettings,
  ) {
    const prefix = `com.${settings.TOOLBOOTH_PLATFORM_ID}/`;
    this.metaKeys = {
      generation: `${prefix}generation`,
      providers: `${prefix}providers`,
      provider: `${prefix}provider`,
      cache: `${prefix}cache`,
      idempotencyKey: `${prefix}idempotency-key`,
    };
  }

  async ofCall({ spender }: Exchange, result: ToolResult): Promise<CallToolResult> {
    const { generationId: id, resultJson, cached, replayed } = result;
    const generation = {
      ...generationOf(id, result),
      cached: cached || undefined,
      replayed: replayed || undefined,
    };
    return this.about(generation, textResult(await this.pages.first(spender, id, resultJson)));
  }

  ofFailure(id: string, failure: Failure): CallToolResult {
    return this.about({ id }, errorResult(failure));
  }

  async ofJob({ spender }: Exchange, job: Job): Promise<CallToolResult> {
    const generation = generationOf(job.id, job);
    const resultJson = await this.jobs.resultOf(job);
    if (resultJson !== undefined)
      return this.about(generation, textResult(await this.pages.first(spender, job.id, resultJson)));
    if (job.status === 'failed' && job.error) return this.about(generation, errorResult(job.error));

    const isRunning = job.status === 'running';
    const message = isRunning
      ? `The job is still running. Call job_status with {"job_id": "${job.id}"} to get its result. Do not start it again.`
      : CANCELLED;
    const standing = textResult(JSON.stringify({ message, job_id: job.id, ...toJobBody(job) }));
    return this.about(generation, { ...standing, isError: !isRunning });
  }

  private about(generation: object, result: CallToolResult): CallToolResult {
    return { ...result, _meta: { [this.metaKeys.generation]: generation } };
  }
}

export function textResult(json: string): CallToolResult {
  return {
    content: [{ type: 'text', text: json }],
    structuredContent: JSON.parse(json) as Record<string, unknown>,
    isError: false,
  };
}

function errorResult(failure: Failure): CallToolResult {
  return {
    content: [{ type: 'text', text: failure.message }],
    structuredContent: { error: toErrorBody(failure) },
    isError: true,
  };
}

function generationOf(
  id: string,
  { provider, servedBy, usage }: Pick<Job, 'provider' | 'servedBy' | 'usage'>,
): object {
  return { id, provider, served_by: servedBy ?? undefined, usage: usage ? toUsageBody(usage) : undefined };
}
