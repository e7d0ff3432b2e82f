import { METHOD_NOT_FOUND, ProtocolError, type Result } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import {
  type CallAnswer,
  canonicalToolName,
  gatewayToolNames,
  hasCode,
  toFailure,
  ToolboothError,
} from '@toolbooth/contracts';
import {
  type CallOptions,
  CallsService,
  CatalogService,
  readCallOptions,
  RefusalsService,
} from '@toolbooth/gateway';
import { z } from 'zod';
import { declaresTasks, type RequestContext, isModern } from '../protocol/request-context.js';
import { ResultsService } from '../results/results.service.js';
import { TasksService } from '../tasks/tasks.service.js';
import { ConnectPromptsService } from './connect-prompts.service.js';
import { JobToolsService } from './job-tools.service.js';
import { ToolSearchService, unwrapCall } from './tool-search.service.js';

/** A source's tool that ends this soon is answered with its result rather than a task. */
const QUICK_ANSWER_MS = 1000;

/** The router reads the arguments, however they were written. */
export const callParams = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  _meta: z.custom<Record<string, unknown>>().optional(),
});
type Params = z.output<typeof callParams>;

/** Answers `tools/call`. Whatever is wrong with the call itself comes back as a result, for the model to read. */
@Injectable()
export class ToolCallService {
  constructor(
    private readonly calls: CallsService,
    private readonly refusals: RefusalsService,
    private readonly catalog: CatalogService,
    private readonly results: ResultsService,
    private readonly jobTools: JobToolsService,
    private readonly tasks: TasksService,
    private readonly search: ToolSearchService,
    private readonly connectPrompts: ConnectPromptsService,
  ) {}

  async call(context: RequestContext, params: Params): Promise<Result> {
    const name = canonicalToolName(params.name);
    const asksForTask = !isModern(context) && context.request.params?.task !== undefined;
    if (asksForTask && gatewayToolNames.includes(name))
      throw new ProtocolError(METHOD_NOT_FOUND, `${name} answers at once. Call it without "task".`);

    try {
      if (name === 'search_tools') return await this.search.search(context, params.arguments);
      if (name === 'call_tool')
        return await this.call(context, { ...params, ...unwrapCall(params.arguments) });
      if (this.jobTools.has(name)) return await this.jobTools.call(context, name, params.arguments);
      if (this.connectPrompts.wasAccepted(context)) await this.connectPrompts.untilConnected(context, name);
      const mayTakeLong = !asksForTask && (await this.mayTakeLong(context, name, params));
      const answer = await this.run(context, name, params, asksForTask || mayTakeLong);
      if (answer.kind === 'result') return await this.results.ofCall(context, name, answer);
      const job = mayTakeLong ? await this.jobTools.wait(context, answer.job, QUICK_ANSWER_MS) : answer.job;
      const wantsTask = asksForTask || (takesTasks(context) && job.status === 'running');
      return wantsTask ? this.tasks.created(context, job) : await this.jobTools.followStarted(context, job);
    } catch (error) {
      if (hasCode(error, 'tool_not_found')) {
        const unknown = new ToolboothError(
          error.code,
          `There is no such tool. ${context.scope.searches ? 'search_tools' : 'tools/list'} gives their names.`,
        );
        // Inside call_tool the name is an argument, and so the model's to correct.
        if (name === 'call_tool') return this.results.ofFailure(context.generationId, toFailure(unknown));
        throw unknown;
      }
      if (!(error instanceof ToolboothError)) throw error;
      const { connectUrl } = error.details;
      const prompt = connectUrl && this.connectPrompts.ask(context, connectUrl);
      if (prompt) return prompt;
      return asksForTask
        ? this.tasks.refused(context, toFailure(error))
        : this.results.ofFailure(context.generationId, toFailure(error));
    }
  }

  /** On 2026-07-28 the server chooses a task. A source's tool gets one, unless the call asks for the cache. */
  private async mayTakeLong(
    context: RequestContext,
    name: string,
    { _meta: meta }: Params,
  ): Promise<boolean> {
    if (!takesTasks(context) || meta?.[this.results.metaKeys.cache]) return false;
    const tool = await this.catalog.findOrUndefined(name);
    return tool?.sourceId !== undefined && !tool.job;
  }

  private async run(
    { generationId, spender, clientTitle, response }: RequestContext,
    tool: string,
    params: Params,
    asJob: boolean,
  ): Promise<CallAnswer> {
    const { _meta: meta = {}, arguments: given = {} } = params;
    const keys = this.results.metaKeys;
    let options: CallOptions;
    try {
      options = readCallOptions({
        provider: meta[keys.provider],
        cache: meta[keys.cache],
        idempotencyKey: meta[keys.idempotencyKey],
        user: meta[keys.user],
        tags: meta[keys.tags],
      });
    } catch (error) {
      await this.refusals.record({ generationId, spender, clientTitle, tool }, toFailure(error));
      throw error;
    }
    return this.calls.run(
      { generationId, spender, clientTitle, tool, arguments: given, asJob, ...options },
      response,
      meta.traceparent ?? undefined,
    );
  }
}

function takesTasks(context: RequestContext): boolean {
  return isModern(context) && declaresTasks(context);
}
