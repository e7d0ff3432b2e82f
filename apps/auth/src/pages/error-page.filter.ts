import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException, Inject } from '@nestjs/common';
import { statusOfCode, ToolboothError } from '@toolbooth/contracts';
import { LOG, type Logger } from '@toolbooth/service';
import { returningTo } from './controls.js';
import { html } from './html.js';
import type { Page } from './layout.js';
import { PageContext } from './page-context.js';

export class SignInRequiredError extends Error {}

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
  constructor(@Inject(LOG) private readonly log: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const context = PageContext.of(host);
    void context.reply.send(this.respond(error, context));
  }

  private respond(error: unknown, context: PageContext): string {
    if (error instanceof SignInRequiredError)
      return context.redirect(returningTo('/auth/sign-in', context.request.url));
    const { status, reason } = explain(error);
    const form = error instanceof ToolboothError && context.formToShowAgain();
    if (form) {
      const { retryAfterMs } = error.details;
      if (retryAfterMs) context.reply.header('retry-after', Math.ceil(retryAfterMs / 1000));
      return context.render({ ...form, problem: reason }, status);
    }
    if (status >= 500) this.log.error({ err: error }, 'A page failed');
    return context.render(errorPage(reason), status);
  }
}
