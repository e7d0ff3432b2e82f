import type { CallToolResult } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import { type Failure, type Job, toErrorBody, type ToolResult } from '@toolbooth/contracts';
import { Jobs, toJobBody, toUsageBody } from '@toolbooth/gateway';
import { SETTINGS } from '@toolbooth/service';
import type { Exchange } from '../protocol/exchange.js';
import type { McpSettings } from '../settings.js';
import { JsonText } from './json-text.js';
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
    @Inject(SETTINGS) private readonly settings: McpSettings,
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

  async ofCall(
    { spender }: Exchange,
    result: ToolResult,
    givesContentBlocks = false,
  ): Promise<CallToolResult> {
    const { generationId: id, resultJson, cached, replayed } = result;
    const generation = {
      ...generationOf(id, result),
      cached: cached || undefined,
      replayed: replayed || undefined,
    };
    const own = givesContentBlocks
      ? ownResult(resultJson, this.settings.TOOLBOOTH_MCP_MAX_RESULT_CHARS)
      : undefined;
    return this.about(generation, own ?? textResult(await this.pages.first(spender, id, resultJson)));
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
    structuredContent: new JsonText(json),
    isError: false,
  };
}

/** Another MCP server's result as it gave it, unless its text is too long for a model. Images do not count. */
function ownResult(json: string, mostChars: number): CallToolResult | undefined {
  const {
    content,
    structured_content: structuredContent,
    notes = [],
  } = JSON.parse(json) as {
    content: CallToolResult['content'];
    structured_content?: Record<string, unknown>;
    notes?: string[];
  };
  const chars = content.reduce((total, block) => total + (block.type === 'text' ? block.text.length : 0), 0);
  if (chars > mostChars) return undefined;
  return {
    content: [...content, ...notes.map((text) => ({ type: 'text' as const, text }))],
    structuredContent,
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
