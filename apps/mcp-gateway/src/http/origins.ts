import { Inject, Injectable } from '@nestjs/common';
import { ToolboothError, twinOrigin } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { McpSettings } from '../settings.js';

const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** Which pages may call this server, and under which name it was reached. */
@Injectable()
export class Origins {
  private readonly twin: URL | undefined;

  constructor(@Inject(SETTINGS) private readonly settings: McpSettings) {
    this.twin = twinOrigin(settings.TOOLBOOTH_PUBLIC_URL);
  }

  /** A client insists that the resource has the origin that it dialled, and loopback has two names. */
  dialled({ headers }: FastifyRequest): string {
    return this.twin && this.twin.host === headers.host
      ? this.twin.origin
      : this.settings.TOOLBOOTH_PUBLIC_URL;
  }

  /** Lets an allowed page read the answer, and refuses any other. Programs send no `Origin`. */
  admit({ headers: { origin } }: FastifyRequest, reply: FastifyReply): void {
    if (origin === undefined) return;
    const { TOOLBOOTH_PUBLIC_URL: own, TOOLBOOTH_MCP_ALLOWED_ORIGINS: others } = this.settings;
    if (origin !== own && !others.includes(origin) && !(this.twin && LOOPBACK_ORIGIN.test(origin))) {
      const message =
        'Pages of this origin may not call the server. Its operator can add it to TOOLBOOTH_MCP_ALLOWED_ORIGINS.';
      throw new ToolboothError('forbidden', message);
    }
    reply.headers({
      'access-control-allow-origin': origin,
      'access-control-expose-headers': 'www-authenticate, mcp-session-id',
      vary: 'origin',
    });
  }
}

export function answerPreflight({ headers }: FastifyRequest, reply: FastifyReply): void {
  void reply
    .code(204)
    .header('access-control-allow-methods', 'GET, POST, DELETE')
    .header('access-control-allow-headers', headers['access-control-request-headers'] ?? '')
    .header('access-control-max-age', 7200)
    .send();
}
