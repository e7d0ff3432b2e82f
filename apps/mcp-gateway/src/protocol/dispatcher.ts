/* eslint-disable @typescript-eslint/no-deprecated -- The SDK marks its low-level server so, and keeps it for uses like this one. */
import {
  INTERNAL_ERROR,
  INVALID_PARAMS,
  ProtocolError,
  Server,
  SERVER_INFO_META_KEY,
  type ServerOptions,
} from '@modelcontextprotocol/server';
import { Inject, Injectable } from '@nestjs/common';
import { toErrorBody, VERSION } from '@toolbooth/contracts';
import { describeFailure, withMember } from '@toolbooth/gateway';
import { LOG, type Logger } from '@toolbooth/service';
import { z } from 'zod';
import { stringifyResult } from '../results/json-text.js';
import { Tasks } from '../tasks/tasks.js';
import { ToolCaller } from '../tools/tool-caller.js';
import { ToolList } from '../tools/tool-list.js';
import { type Exchange, isModern, TASKS_EXTENSION } from './exchange.js';
import { legacyRevisions, modernRevisions } from './inbound.js';
import { OneAnswerTransport } from './one-answer-transport.js';
import { errorResponse } from './rejection.js';

const serverInfo = { name: 'toolbooth', title: 'Toolbooth', version: VERSION };
const instructions =
  'Tools for searching and reading the web, research, and company and people data. Each call costs a little money; ' +
  'job_status and job_cancel are free. An error result says what to do next.';

const legacyOptions: ServerOptions = {
  instructions,
  supportedProtocolVersions: legacyRevisions,
  capabilities: { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } },
};
const modernOptions: ServerOptions = {
  instructions,
  supportedProtocolVersions: modernRevisions,
  capabilities: { tools: {}, extensions: { [TASKS_EXTENSION]: {} } },
  cacheHints: {
    'tools/list': { ttlMs: 60_000, cacheScope: 'private' },
    'server/discover': { ttlMs: 3_600_000, cacheScope: 'public' },
  },
};

const taskParams = { params: z.looseObject({ taskId: z.string() }) };

/** The router reads the arguments, however they were written. */
const callParams = z.object({
  name: z.string(),
  arguments: z.unknown().optional(),
  _meta: z.custom<Record<string, unknown>>().optional(),
});

export interface Answer {
  json: string;
  errorCode?: number;
}

@Injectable()
export class Dispatcher {
  constructor(
    private readonly list: ToolList,
    private readonly caller: ToolCaller,
    private readonly tasks: Tasks,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  answer(exchange: Exchange): Promise<Answer> {
    return exchange.request.method === 'tools/call'
      ? this.answerCall(exchange)
      : this.answerThroughSdk(exchange);
  }

  /** Building the SDK's server, and having it check a result that we made, would add a third to a call's CPU. */
  private async answerCall(exchange: Exchange): Promise<Answer> {
    const { request } = exchange;
    try {
      const params = callParams.safeParse(request.params).data;
      if (!params)
        throw new ProtocolError(INVALID_PARAMS, 'tools/call needs params.name, the name of a tool.');
      const result = await this.caller.call(exchange, params);
      const stamped = isModern(exchange)
        ? {
            resultType: 'complete',
            ...result,
            _meta: { ...result._meta, [SERVER_INFO_META_KEY]: serverInfo },
          }
        : result;
      return {
        json: withMember(
          JSON.stringify({ jsonrpc: '2.0', id: request.id }),
          'result',
          stringifyResult(stamped),
        ),
      };
    } catch (error) {
      const problem = this.toProtocolError(error);
      return { json: JSON.stringify(errorResponse(request, problem)), errorCode: problem.code };
    }
  }

  /** Each request gets a server of its own, so that no id or handshake is shared between tenants. */
  private async answerThroughSdk(exchange: Exchange): Promise<Answer> {
    const server = new Server(serverInfo, isModern(exchange) ? modernOptions : legacyOptions);
    this.addHandler(server, exchange);
    const transport = new OneAnswerTransport(exchange.classification);
    await server.connect(transport);
    const response = await transport.ask(exchange.request);
    return {
      json: JSON.stringify(response),
      errorCode: 'error' in response ? response.error.code : undefined,
    };
  }

  /** The SDK itself answers `initialize`, `server/discover`, `ping` and unknown methods. */
  private addHandler(server: Server, exchange: Exchange): void {
    const { method } = exchange.request;
    const mask = (error: unknown): never => {
      throw this.toProtocolError(error);
    };
    if (method === 'tools/list') {
      server.setRequestHandler(method, () => this.list.toolsFor(exchange).then((tools) => ({ tools }), mask));
    } else {
      const handle = this.tasks.handlerOf(exchange);
      if (handle) server.setRequestHandler(method, taskParams, ({ taskId }) => handle(taskId).catch(mask));
    }
  }

  /** The SDK sends any error's message to the client, so only those meant for it may pass. */
  private toProtocolError(error: unknown): ProtocolError {
    if (error instanceof ProtocolError) return error;
    const failure = describeFailure(error, this.log);
    const isUnknownName = failure.code === 'tool_not_found' || failure.code === 'job_not_found';
    return new ProtocolError(
      isUnknownName ? INVALID_PARAMS : INTERNAL_ERROR,
      failure.message,
      toErrorBody(failure),
    );
  }
}
