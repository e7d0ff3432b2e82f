import { Injectable } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { errors, type InteractionResults } from 'oidc-provider';
import type { z } from 'zod';
import { AppsService } from '../apps/apps.service.js';
import type { Organization, Project, User } from '../generated/client.js';
import type { consentForm } from '../pages/forms.js';
import type { PageContext } from '../pages/page-context.js';
import { projectsOpenTo } from '../projects/project-access.js';
import { Prisma } from '../storage/prisma.js';
import { AuthorizationServerService } from './authorization-server.service.js';
import { nameOfClient } from './clients.js';

export interface ConsentRequest {
  user: User;
  clientId: string;
  appName: string;
  /** Null in the device flow, where the browser goes nowhere. */
  redirect: URL | null;
  projects: (Project & { organization: Organization })[];
}

@Injectable()
export class ConsentService {
  constructor(
    private readonly prisma: Prisma,
    private readonly server: AuthorizationServerService,
    private readonly apps: AppsService,
  ) {}

  async requestOf({ request, reply }: PageContext, user: User): Promise<ConsentRequest> {
    const { provider } = this.server;
    const { params } = await provider.interactionDetails(request.raw, reply.raw).catch(throwExpired);
    const { client_id: clientId, redirect_uri: redirect = '' } = params as {
      client_id: string;
      redirect_uri?: string;
    };
    const client = (await provider.Client.find(clientId).catch(throwExpired)) ?? throwExpired();
    const projects = await this.prisma.project.findMany({
      where: { archived: false, ...projectsOpenTo(user.id) },
      orderBy: [{ organizationId: 'asc' }, { id: 'asc' }],
      include: { organization: true },
    });
    return { user, clientId, appName: nameOfClient(client), redirect: URL.parse(redirect), projects };
  }

  /** Connects the app, and gives the URL at which the OAuth flow resumes. */
  async allow(
    context: PageContext,
    { user, clientId, appName, projects }: ConsentRequest,
    choices: z.output<typeof consentForm>,
  ): Promise<string> {
    const project = projects.find(({ id }) => id === choices.project_id);
    if (!project) throw new ToolboothError('forbidden', 'Choose one of your projects.');
    const app = await this.apps.connect(user, {
      name: appName,
      clientId,
      organizationId: project.organizationId,
      projectId: project.id,
      limitNanoUsd: choices.limit,
      limitReset: choices.limit === null ? null : choices.limit_reset,
    });
    return this.finish(context, { login: { accountId: user.id }, consent: { grantId: app.id } });
  }

  deny(context: PageContext): Promise<string> {
    return this.finish(context, { error: 'access_denied', error_description: 'The person cancelled.' });
  }

  private finish({ request, reply }: PageContext, result: InteractionResults): Promise<string> {
    return this.server.provider.interactionResult(request.raw, reply.raw, result);
  }
}

function throwExpired(cause?: unknown): never {
  if (cause && !(cause instanceof errors.OIDCProviderError)) throw cause as Error;
  throw new ToolboothError(
    'invalid_request',
    'This request has expired, or began in another browser. Go back to the app and connect again.',
    { cause },
  );
}
