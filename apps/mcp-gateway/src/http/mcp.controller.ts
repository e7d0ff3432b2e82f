import { METHOD_NOT_FOUND, MissingRequiredClientCapabilityError } from '@modelcontextprotocol/server';
import { All, Controller, Req, Res } from '@nestjs/common';
import { isSpender, mcpPaths, newGenerationId, type Spender, ToolboothError } from '@toolbooth/contracts';
import { bearerSecretOf, Callers, JSON_TYPE, missingKey } from '@toolbooth/gateway';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { nameInSession, SESSION_HEADER, sourceOf } from '../protocol/client-name.js';
import { Dispatcher } from '../protocol/dispatcher.js';
import type { Exchange } from '../protocol/exchange.js';
import { type Inbound, readInbound } from '../protocol/inbound.js';
import { Rejection } from '../protocol/rejection.js';
import { readScope } from '../tools/scope.js';
import { answerPreflight, Origins } from './origins.js';

const statusOfModernError = new Map([
  [METHOD_NOT_FOUND, 404],
  [new MissingRequiredClientCapabilityError({ requiredCapabilities: {} }).code, 400],
]);

/** Streamable HTTP with no state: each POST gets one JSON answer. */
@Controller()
export class McpController {
  constructor(
    private readonly origins: Origins,
    private readonly callers: Callers,
    private readonly dispatcher: Dispatcher,
  ) {}

  @All([...mcpPaths])
  async handle(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    this.origins.admit(request, reply);
    if (request.method === 'OPTIONS') {
      answerPreflight(request, reply);
      return;
    }
    // The credential comes before the method, because some clients find the sign-in with a bare GET.
    const spender = await this.authenticate(request);
    if (request.method !== 'POST') {
      reply.header('allow', 'POST');
      throw new Rejection(405, {
        code: 405,
        message: 'This server has no streams or sessions. Send a POST.',
      });
    }

    const inbound = readInbound(request.headers, request.body);
    const responses = await Promise.all(
      exchangesOf(inbound, spender, request, reply).map((exchange) => this.dispatcher.answer(exchange)),
    );
    const [response] = responses;
    if (!response) return void reply.code(202).send();
    if (inbound.isBatch)
      return void reply.type(JSON_TYPE).send(`[${responses.map(({ json }) => json).join(',')}]`);

    const session = nameInSession(inbound.requests[0]);
    if (session !== undefined) reply.header(SESSION_HEADER, session);
    if (inbound.classification.era === 'modern' && response.errorCode !== undefined)
      reply.code(statusOfModernError.get(response.errorCode) ?? 200);
    void reply.type(JSON_TYPE).send(response.json);
  }

  private async authenticate({ headers }: FastifyRequest): Promise<Spender> {
    const secret = bearerSecretOf(headers);
    if (secret === undefined) throw missingKey();
    const caller = await this.callers.resolve({ kind: 'bearer', secret, audience: 'mcp' });
    if (!isSpender(caller)) throw new ToolboothError('invalid_token', 'Sign in, or use an API key.');
    return caller;
  }
}

function exchangesOf(
  inbound: Inbound,
  spender: Spender,
  http: FastifyRequest,
  reply: FastifyReply,
): Exchange[] {
  const scope = readScope(http.query);
  return inbound.requests.map((request, index) => ({
    request,
    classification: inbound.classification,
    generationId: index === 0 ? http.id : newGenerationId(),
    spender,
    scope,
    source: sourceOf(request, http.headers, spender),
    response: reply.raw,
  }));
}
