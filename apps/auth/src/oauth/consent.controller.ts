import { Controller, Get, Post } from '@nestjs/common';
import { limitResets, ToolboothError, usdInput } from '@toolbooth/contracts';
import { errors, type InteractionResults } from 'oidc-provider';
import { z } from 'zod';
import { recordOwnAction } from '../audit/audit-log.js';
import { showLimit } from '../callers/limits.js';
import { withOrganization } from '../callers/spender.js';
import type { User } from '../generated/client.js';
import { CurrentVisit, type Visit } from '../pages/visit.js';
import { BrowserSessions } from '../sign-in/browser-sessions.js';
import { emptyForm, explained } from '../sign-in/forms.js';
import { Prisma } from '../storage/prisma.js';
import { newId } from '../storage/rows.js';
import { fromNow, MINUTE_MS } from '../time.js';
import { AuthorizationServer } from './authorization-server.js';
import { nameOfClient } from './clients.js';
import { consentPage, type ConsentRequest } from './consent-page.js';

/** How long an app has to fetch its first token. */
const PENDING_MS = 15 * MINUTE_MS;

const blank = z
  .string()
  .trim()
  .length(0)
  .optional()
  .transform(() => null);

const consentForm = z.object({
  limit: explained(
    z.union([blank, usdInput]),
    'Write the limit as an amount such as 25 or 12.50, or leave it empty.',
  ),
  limit_reset: z.enum(limitResets).nullable().catch(null),
});

@Controller('auth/consent/:uid')
export class ConsentController {
  constructor(
    private readonly prisma: Prisma,
    private readonly server: AuthorizationServer,
    private readonly browsers: BrowserSessions,
  ) {}

  @Get()
  show(@CurrentVisit() visit: Visit): Promise<string> {
    return this.browsers.asUser(visit, async (user) =>
      visit.show(consentPage(visit, await this.requestOf(visit, user))),
    );
  }

  @Post()
  decide(@CurrentVisit() visit: Visit): Promise<string> {
    return this.browsers.asUser(visit, async (user) => {
      const request = await this.requestOf(visit, user);
      return visit.attempt(
        () => consentPage(visit, request),
        async () => {
          visit.read(emptyForm);
          const result =
            visit.typed('decision') === 'allow'
              ? await this.connect(visit, request)
              : { error: 'access_denied', error_description: 'The person cancelled.' };
          return visit.goTo(
            await this.server.provider.interactionResult(visit.request.raw, visit.reply.raw, result),
          );
        },
      );
    });
  }

  private async requestOf(visit: Visit, user: User): Promise<ConsentRequest> {
    const { provider } = this.server;
    const expired = (error?: unknown): never => {
      if (error && !(error instanceof errors.OIDCProviderError)) throw error as Error;
      throw new ToolboothError(
        'invalid_request',
        'This request has expired, or began in another browser. Go back to the app and connect again.',
      );
    };
    const { params } = await provider.interactionDetails(visit.request.raw, visit.reply.raw).catch(expired);
    const { client_id: clientId, redirect_uri: redirect = '' } = params as {
      client_id: string;
      redirect_uri?: string;
    };
    const client = (await provider.Client.find(clientId).catch(expired)) ?? expired();
    const projects = await this.prisma.project.findMany({
      where: { archived: false, organization: { memberships: { some: { userId: user.id } } } },
      orderBy: [{ organizationId: 'asc' }, { id: 'asc' }],
      ...withOrganization,
    });
    return { user, clientId, appName: nameOfClient(client), redirect: URL.parse(redirect), projects };
  }

  private async connect(
    visit: Visit,
    { user, clientId, appName: name, projects }: ConsentRequest,
  ): Promise<InteractionResults> {
    const { limit, limit_reset: reset } = visit.read(consentForm);
    const project = projects.find(({ id }) => id === visit.typed('project_id'));
    if (!project) throw new ToolboothError('forbidden', 'Choose one of your projects.');
    const { id: projectId, organizationId } = project;
    const id = newId('app');

    await this.prisma.$transaction(async (transaction) => {
      const app = await transaction.connectedApp.create({
        data: {
          id,
          name,
          clientId,
          organizationId,
          projectId,
          userId: user.id,
          limitNanoUsd: limit,
          limitReset: limit === null ? null : reset,
          expiresAt: fromNow(PENDING_MS),
        },
      });
      const details = { name, client_id: clientId, project_id: projectId, ...showLimit(app) };
      await recordOwnAction(transaction, user, 'auth.apps.connect', {
        organizationId,
        targetId: id,
        details,
      });
    });
    return { login: { accountId: user.id }, consent: { grantId: id } };
  }
}
