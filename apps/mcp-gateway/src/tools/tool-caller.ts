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
import { readCallOptions, ToolCalls, ToolCatalog } from '@toolbooth/gateway';
import { declaresTasks, type Exchange, isModern } from '../protocol/exchange.js';
import { Results } from '../results/results.js';
import { Tasks } from '../tasks/tasks.js';
import { JobTools } from './job-tools.js';
import { ToolSearch, unwrapCall } from './tool-search.js';

interface Params {
  name: string;
  arguments?: unknown;
  _meta?: Record<string, unknown>;
}

/** Answers `tools/call`. Whatever is wrong with the call itself comes back as a result, for the model to read. */
@Injectable()
export class ToolCaller {
  constructor(
    private readonly calls: ToolCalls,
    private readonly catalog: ToolCatalog,
    private readonly results: Results,
    private readonly jobTools: JobTools,
    private readonly tasks: Tasks,
    private readonly search: ToolSearch,
  ) {}

  async call(exchange: Exchange, params: Params): Promise<Result> {
    const name = canonicalToolName(params.name);
    const asksForTask = !isModern(exchange) && exchange.request.params?.task !== undefined;
    if (asksForTask && (gatewayToolNames.includes(name) || !(await this.catalog.find(name)).job))
      throw new ProtocolError(METHOD_NOT_FOUND, `${name} answers at once. Call it without "task".`);

    try {
      if (name === 'search_tools') return await this.search.search(exchange, params.arguments);
      if (name === 'call_tool')
        return await this.call(exchange, { ...params, ...unwrapCall(params.arguments) });
      if (this.jobTools.has(name)) return await this.jobTools.call(exchange, name, params.arguments);
      const answer = await this.run(exchange, name, params);
      if (answer.kind === 'result') {
        // The call is paid for, even if its tool has left the catalog since.
        const tool = await this.catalog.find(name).catch(() => undefined);
        return await this.results.ofCall(exchange, answer, tool?.givesContentBlocks);
      }
      const wantsTask =
        asksForTask || (isModern(exchange) && declaresTasks(exchange) && answer.job.status === 'running');
      return wantsTask
        ? this.tasks.created(exchange, answer.job)
        : await this.jobTools.waitFor(exchange, answer.job);
    } catch (error) {
      if (hasCode(error, 'tool_not_found')) {
        const unknown = new ToolboothError(
          error.code,
          `There is no such tool. ${exchange.scope.searches ? 'search_tools' : 'tools/list'} gives their names.`,
        );
        // Inside call_tool the name is an argument, and so the model's to correct.
        if (name === 'call_tool') return this.results.ofFailure(exchange.generationId, toFailure(unknown));
        throw unknown;
      }
      if (!(error instanceof ToolboothError)) throw error;
      return asksForTask
        ? this.tasks.refused(exchange, toFailure(error))
        : this.results.ofFailure(exchange.generationId, toFailure(error));
    }
  }

  private run(
    { generationId, spender, source, response }: Exchange,
    tool: string,
    params: Params,
  ): Promise<CallAnswer> {
    const { _meta: meta = {}, arguments: written = {} } = params;
    const keys = this.results.metaKeys;
    const options = readCallOptions({
      provider: meta[keys.provider],
      cache: meta[keys.cache],
      idempotencyKey: meta[keys.idempotencyKey],
    });
    return this.calls.run(
      { generationId, spender, source, tool, arguments: written, ...options },
      meta.traceparent ?? response.req.headers.traceparent,
    );
  }
}
