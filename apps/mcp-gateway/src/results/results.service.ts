import type { CallToolResult } from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import {
  type Failure,
  type Job,
  type JsonText,
  parseExactJson,
  type Spender,
  textOf,
  toErrorBody,
  type ToolResult,
} from '@toolbooth/contracts';
import { CatalogService, JobsClient, toJobBody, toUsageBody } from '@toolbooth/gateway';
import { SETTINGS } from '@toolbooth/service';
import type { RequestContext } from '../protocol/request-context.js';
import type { McpSettings } from '../settings.js';
import { LazyJson } from './lazy-json.js';
import { PagesService } from './pages.service.js';

const CANCELLED = 'The job was cancelled.';

type MetaKey = 'generation' | 'providers' | 'provider' | 'cache' | 'idempotencyKey' | 'user' | 'tags';

/** Turns a call's result, failure or job into an MCP tool result. */
@Injectable()
export class ResultsService {
  readonly metaKeys: Record<MetaKey, string>;

  constructor(
    private readonly pages: PagesService,
    private readonly jobs: JobsClient,
    private readonly catalog: CatalogService,
    @Inject(SETTINGS) private readonly settings: McpSettings,
  ) {
    const prefix = `com.${settings.TOOLBOOTH_PLATFORM_ID}/`;
    this.metaKeys = {
      generation: `${prefix}generation`,
      providers: `${prefix}providers`,
      provider: `${prefix}provider`,
      cache: `${prefix}cache`,
      idempotencyKey: `${prefix}idempotency-key`,
      user: `${prefix}user`,
      tags: `${prefix}tags`,
    };
  }

  async ofCall({ spender }: RequestContext, tool: string, result: ToolResult): Promise<CallToolResult> {
    const shown = await this.show(spender, tool, result.generationId, result.resultJson);
    return { ...shown, _meta: { ...shown._meta, ...this.metaOf(result) } };
  }

  metaOf(result: ToolResult): Record<string, object> {
    const { generationId, cached, replayed } = result;
    const generation = {
      ...generationOf(generationId, result),
      cached: cached || undefined,
      replayed: replayed || undefined,
    };
    return { [this.metaKeys.generation]: generation };
  }

  ofFailure(id: string, failure: Failure): CallToolResult {
    return this.withGeneration({ id }, errorResult(failure));
  }

  async ofJob(
    { spender, response }: RequestContext,
    job: Job,
    knownResultJson?: string,
  ): Promise<CallToolResult> {
    const generation = generationOf(job.id, job);
    const resultJson = knownResultJson ?? (await this.jobs.resultOf(spender, job, response));
    if (resultJson !== undefined)
      return this.withGeneration(generation, await this.show(spender, job.tool, job.id, resultJson));
    if (job.status === 'failed' && job.error) return this.withGeneration(generation, errorResult(job.error));

    const isRunning = job.status === 'running';
    const stage = job.progress?.stage ? 'waiting for an admin to approve it' : 'still running';
    const message = isRunning
      ? `The job is ${stage}. Call job_status with {"job_id": "${job.id}"} to get its result. Do not start it again.`
      : CANCELLED;
    const status = textResult(JSON.stringify({ message, job_id: job.id, ...toJobBody(job) }));
    return this.withGeneration(generation, { ...status, isError: !isRunning });
  }

  private async show(spender: Spender, tool: string, id: string, json: JsonText): Promise<CallToolResult> {
    const { givesContentBlocks } = (await this.catalog.findOrUndefined(tool)) ?? {};
    const own = givesContentBlocks && ownResult(textOf(json), this.settings.TOOLBOOTH_MCP_MAX_RESULT_CHARS);
    return own || textResult(await this.pages.first(spender, id, json));
  }

  private withGeneration(generation: object, result: CallToolResult): CallToolResult {
    return { ...result, _meta: { ...result._meta, [this.metaKeys.generation]: generation } };
  }
}

export function textResult(json: string): CallToolResult {
  return {
    content: [{ type: 'text', text: json }],
    structuredContent: new LazyJson(json),
    isError: false,
  };
}

/** Another MCP server's result as it gave it, unless its text is too long for a model. Images do not count. */
function ownResult(json: string, maxChars: number): CallToolResult | undefined {
  const {
    content,
    structured_content: structuredContent,
    meta,
    notes = [],
  } = parseExactJson(json) as {
    meta?: Record<string, unknown>;
    content: CallToolResult['content'];
    structured_content?: Record<string, unknown>;
    notes?: string[];
  };
  const chars = content.reduce((total, block) => total + (block.type === 'text' ? block.text.length : 0), 0);
  if (chars > maxChars) return undefined;
  return {
    content: [...content, ...notes.map((text) => ({ type: 'text' as const, text }))],
    structuredContent,
    isError: false,
    _meta: meta,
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
