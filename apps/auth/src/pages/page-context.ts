import { randomBytes } from 'node:crypto';
import type {} from '@fastify/cookie';
import { type ArgumentsHost, createParamDecorator } from '@nestjs/common';
import { SESSION_COOKIE, ToolboothError, isFromAnotherSite } from '@toolbooth/contracts';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { isSameSecret } from '../secrets/secrets.service.js';
import { type Page, renderPage } from './layout.js';
import { safeReturnPath } from './return-path.js';

const CSRF_COOKIE = 'toolbooth_csrf';

const formFields = z.record(z.string(), z.string().catch('')).catch({});
const formOfRequest = new WeakMap<FastifyRequest, () => Page>();

/** One browser request for a page, and the ways to answer it. A handler returns what `render` or `redirect` gives. */
export class PageContext {
  constructor(
    readonly request: FastifyRequest,
    readonly reply: FastifyReply,
  ) {}

  static of(host: ArgumentsHost): PageContext {
    const http = host.switchToHttp();
    return new PageContext(http.getRequest(), http.getResponse());
  }

  get returnTo(): string {
    return safeReturnPath((this.request.query as { return_to?: unknown }).return_to, this.publicUrl);
  }

  get sessionSecret(): string {
    return this.request.cookies[SESSION_COOKIE] ?? '';
  }

  /** What was typed into a field, to show it again. */
  field(name: string): string {
    return formFields.parse(this.request.body)[name] ?? '';
  }

  csrfToken(): string {
    const token = this.request.cookies[CSRF_COOKIE] || randomBytes(24).toString('base64url');
    this.setCookie(CSRF_COOKIE, token);
    return token;
  }

  requireSameSite(): void {
    if (isFromAnotherSite(this.request.headers, this.publicUrl))
      throw new ToolboothError('forbidden', 'This form was sent from another site, so nothing was done.');
  }

  /** The posted form, once it is known to come from our own page. */
  readForm<Form>(schema: z.ZodType<Form>): Form {
    this.requireSameSite();
    const token = this.request.cookies[CSRF_COOKIE];
    if (!token || !isSameSecret(this.field('csrf'), token))
      throw new ToolboothError(
        'forbidden',
        'This form has expired. Check that cookies are allowed, and try again.',
      );
    const parsed = schema.safeParse(this.request.body);
    if (!parsed.success) throw new ToolboothError('invalid_request', parsed.error.issues[0]?.message ?? '');
    return parsed.data;
  }

  /** From here on, `ErrorPageFilter` answers a refusal by showing this form again, with the reason. */
  onRefusal(form: () => Page): void {
    formOfRequest.set(this.request, form);
  }

  formToShowAgain(): Page | undefined {
    return formOfRequest.get(this.request)?.();
  }

  render(page: Page, status = 200): string {
    this.reply.code(status).type('text/html; charset=utf-8');
    return renderPage(page);
  }

  redirect(location: string): string {
    this.reply.code(303).header('location', location);
    return '';
  }

  /** Without a date, the cookie lasts until the browser closes. */
  setCookie(name: string, value: string, expires?: Date): void {
    const secure = this.publicUrl.startsWith('https:');
    this.reply.setCookie(name, value, { path: '/', httpOnly: true, sameSite: 'lax', secure, expires });
  }

  clearCookie(name: string): void {
    this.setCookie(name, '', new Date(0));
  }

  private get publicUrl(): string {
    return this.request.server.getDecorator<string>('publicUrl');
  }
}

export const Context = createParamDecorator((_options: undefined, host) => PageContext.of(host));
