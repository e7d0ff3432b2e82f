import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import { statusOfCode, ToolboothError } from '@toolbooth/contracts';
import type { Logger } from '@toolbooth/service';
import { html } from 'hono/html';
import type { Page } from './layout.js';
import { Visit } from './visit.js';

export function errorPage(reason: string): Page {
  return {
    title: 'That did not work',
    outcome: 'failed',
    lead: reason,
    footer: html`<a href="/">Go to Toolbooth</a>`,
  };
}

function explain(error: unknown): { status: number; reason: string } {
  if (error instanceof ToolboothError) return { status: statusOfCode[error.code], reason: error.message };
  // Fastify's own refusals, such as of a body that is too large, carry a status too.
  const status =
    error instanceof HttpException
      ? error.getStatus()
      : ((error as { statusCode?: number }).statusCode ?? 500);
  if (status === 404) return { status, reason: 'There is no page at this address. Check the link.' };
  if (status < 500) return { status, reason: 'The request could not be read. Go back and try again.' };
  return { status, reason: 'Something went wrong on our side. Try again.' };
}

@Catch()
export class ErrorPageFilter implements ExceptionFilter {
  constructor(private readonly log: Logger) {}

  async catch(error: unknown, host: ArgumentsHost): Promise<void> {
    const http = host.switchToHttp();
    const visit = new Visit(http.getRequest(), http.getResponse());
    const { status, reason } = explain(error);
    if (status === 500) this.log.error({ err: error }, 'A page failed');
    await visit.reply.send(await visit.show(errorPage(reason), status));
  }
}
