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
import { ResourcesService, type ServingTools } from '../resources/resources.service.js';
import { stringifyResult } from '../results/lazy-json.js';
import { TasksService } from '../tasks/tasks.service.js';
import { callParams, ToolCallService } from '../tools/tool-call.service.js';
import { ToolListService } from '../tools/tool-list.service.js';
import { type RequestContext, isModern, TASKS_EXTENSION } from './request-context.js';
import { legacyRevisions, modernRevisions } from './inbound.js';
import { SingleResponseTransport } from './single-response-transport.js';
import { errorResponse } from '../errors/rejection.js';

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
    'server/discover': { ttlMs: 60_000, cacheScope: 'private' },
  },
};

const taskParams = { params: z.looseObject({ taskId: z.string() }) };

interface Answer {
  json: string;
  errorCode?: number;
}

@Injectable()
export class DispatcherService {
  constructor(
    private readonly list: ToolListService,
    private readonly calls: ToolCallService,
    private readonly tasks: TasksService,
    private readonly resources: ResourcesService,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  answer(context: RequestContext): Promise<Answer> {
    return context.request.method === 'tools/call'
      ? this.answerCall(context)
      : this.answerThroughSdk(context);
  }

  /** Building the SDK's server, and having it check a result that we made, would add a third to a call's CPU. */
  private async answerCall(context: RequestContext): Promise<Answer> {
    const { request } = context;
    try {
      const params = callParams.safeParse(request.params).data;
      if (!params)
        throw new ProtocolError(INVALID_PARAMS, 'tools/call needs params.name, the name of a tool.');
      const result = await this.calls.call(context, params);
      const stamped = isModern(context)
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
  private async answerThroughSdk(context: RequestContext): Promise<Answer> {
    const serving = /^(initialize$|server\/|resources\/|prompts\/)/.test(context.request.method)
      ? await this.resources.toolsFor(context)
      : {};
    const options = isModern(context) ? modernOptions : legacyOptions;
    const capabilities = {
      ...options.capabilities,
      ...(serving.resources && { resources: {} }),
      ...(serving.prompts && { prompts: {} }),
    };
    const server = new Server(serverInfo, { ...options, capabilities });
    this.addHandler(server, context, serving);
    const transport = new SingleResponseTransport(context.classification);
    await server.connect(transport);
    const response = await transport.ask(context.request);
    return {
      json: JSON.stringify(response),
      errorCode: 'error' in response ? response.error.code : undefined,
    };
  }

  /** The SDK itself answers `initialize`, `server/discover`, `ping` and unknown methods. */
  private addHandler(server: Server, context: RequestContext, serving: ServingTools): void {
    const { method } = context.request;
    const mask = (error: unknown): never => {
      throw this.toProtocolError(error);
    };
    const readResource = this.resources.handlerOf(context, serving);
    if (readResource) {
      server.setRequestHandler(method, { params: z.looseObject({}) }, () => readResource().catch(mask));
    } else if (method === 'tools/list') {
      server.setRequestHandler(method, () => this.list.toolsFor(context).then((tools) => ({ tools }), mask));
    } else {
      const handle = this.tasks.handlerOf(context);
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
