import { Inject, Injectable } from '@nestjs/common';
import {
  type Caller,
  type Credential,
  isFromAnotherSite,
  isSpender,
  PROJECT_HEADER,
  resourceId,
  SESSION_COOKIE,
  type Spender,
  ToolboothError,
} from '@toolbooth/contracts';
import { bearerSecretOf, Callers, type GatewaySettings, missingKey, readInput } from '@toolbooth/gateway';
import { SETTINGS } from '@toolbooth/service';
import { parseCookie } from 'cookie';
import type { FastifyRequest } from 'fastify';

/** Who sent a request: by its key or token, or else by the console's sign-in. */
@Injectable()
export class Authentication {
  constructor(
    private readonly callers: Callers,
    @Inject(SETTINGS) private readonly settings: GatewaySettings,
  ) {}

  /** A signed-in person is a spender here if the request names a project. */
  anyone(request: FastifyRequest): Promise<Caller> {
    return this.callers.resolve(this.credentialOf(request, request.headers[PROJECT_HEADER]));
  }

  /** A signed-in person is always a person here. */
  manager(request: FastifyRequest): Promise<Caller> {
    return this.callers.resolve(this.credentialOf(request, undefined));
  }

  async spender(request: FastifyRequest): Promise<Spender> {
    const caller = await this.anyone(request);
    if (isSpender(caller)) return caller;
    throw new ToolboothError(
      'forbidden',
      caller.kind === 'operator'
        ? 'The admin token manages, and belongs to no project. Use an API key here.'
        : `Name one of your projects in the ${PROJECT_HEADER} header, or use an API key.`,
    );
  }

  private credentialOf({ headers, method }: FastifyRequest, project: unknown): Credential {
    const secret = bearerSecretOf(headers);
    if (secret !== undefined) return { kind: 'bearer', secret, audience: 'rest' };

    const session = parseCookie(headers.cookie ?? '')[SESSION_COOKIE];
    if (!session) throw missingKey();
    if (method !== 'GET' && isFromAnotherSite(headers, this.settings.TOOLBOOTH_PUBLIC_URL))
      throw new ToolboothError('forbidden', 'A sign-in works only from this site. Use an API key.');
    return {
      kind: 'session',
      secret: session,
      projectId: readInput(resourceId.optional(), project, PROJECT_HEADER),
    };
  }
}
