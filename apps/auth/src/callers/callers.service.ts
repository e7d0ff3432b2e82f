import { Inject, Injectable } from '@nestjs/common';
import { type Credential, hasCode, type ResolvedCaller, ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { LRUCache } from 'lru-cache';
import { accessEndsAt, audienceOf } from '../apps/app-access.js';
import { withReference } from '../names/slugs.js';
import { projectsClosedTo, projectsOpenTo } from '../projects/project-access.js';
import { hashOf, isSameSecret, SecretsService, prefixOf } from '../secrets/secrets.service.js';
import { SessionsService } from '../sessions/sessions.service.js';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { isJwt } from '../trusts/workload-tokens.service.js';
import { isOperator } from './access.js';
import { MachinesService } from './machines.service.js';
import { resolveAppSpender, resolveSpender, withOrganization } from './spender.js';

/** Turns a credential into the caller that it stands for. */
@Injectable()
export class CallersService {
  /** Refusals that cannot change, so that an agent looping on a dead secret costs no queries. */
  private readonly permanentRefusals = new LRUCache<string, ToolboothError>({ max: 10_000 });

  constructor(
    private readonly prisma: Prisma,
    private readonly secrets: SecretsService,
    private readonly sessions: SessionsService,
    private readonly machines: MachinesService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async resolve(credential: Credential): Promise<ResolvedCaller> {
    const fingerprint = hashOf(JSON.stringify(credential));
    const refusal = this.permanentRefusals.get(fingerprint);
    if (refusal) throw refusal;
    try {
      return await this.lookUp(credential);
    } catch (error) {
      // A JWT may work later, once it has a trust or its issuer publishes its key.
      if (hasCode(error, 'api_key_revoked', 'invalid_token') && !isJwt(credential.secret))
        this.permanentRefusals.set(fingerprint, error);
      throw error;
    }
  }

  private async lookUp(credential: Credential): Promise<ResolvedCaller> {
    if (credential.kind === 'session') return this.resolveSession(credential.secret, credential.projectId);
    const { secret, audience } = credential;
    if (audience === 'rest' && isSameSecret(secret, this.settings.TOOLBOOTH_ADMIN_TOKEN))
      return { caller: { kind: 'operator' }, topics: [], expiresAt: null };
    if (secret.startsWith(prefixOf.accessToken)) return this.resolveAccessToken(secret, audience);
    if (secret.startsWith(prefixOf.managementToken))
      return this.machines.resolveManagementToken(secret, audience);
    return isJwt(secret) ? this.machines.resolveWorkload(secret) : this.machines.resolveKey(secret);
  }

  private async resolveAccessToken(secret: string, audience: 'rest' | 'mcp'): Promise<ResolvedCaller> {
    const token = this.secrets.hasValidSignature('accessToken', secret)
      ? await this.prisma.oauthRecord.findUnique({
          where: { kind_idHash: { kind: 'AccessToken', idHash: hashOf(secret) } },
          include: {
            app: { include: { project: withOrganization, membership: { include: { user: true } } } },
          },
        })
      : null;
    const app = token?.app;
    const expiresAt = app
      ? Math.min(token.expiresAt.getTime(), accessEndsAt(app, this.settings).getTime())
      : 0;
    if (!app || expiresAt <= Date.now() || app.membership.user.disabled)
      throw new ToolboothError(
        'invalid_token',
        'This token has expired or was revoked. Refresh it, or sign in again.',
      );
    if (audienceOf(app.clientId) !== audience)
      throw new ToolboothError(
        'invalid_token',
        `This token is not for ${audience === 'mcp' ? 'the MCP server' : 'the REST API'}. Use an API key here.`,
      );

    return resolveAppSpender(app, expiresAt);
  }

  private async resolveSession(secret: string, projectId: string | undefined): Promise<ResolvedCaller> {
    const session = await this.sessions.find(secret);
    if (!session) throw new ToolboothError('invalid_token', 'You are signed out. Sign in again.');
    const { user } = session;
    const expiresAt = session.expiresAt.getTime();
    const identity = { id: user.id, label: user.email };

    if (projectId === undefined) {
      const memberships = await this.prisma.membership.findMany({ where: { userId: user.id } });
      const roleByOrganization = Object.fromEntries(memberships.map((row) => [row.organizationId, row.role]));
      const operates = isOperator(user, this.settings.TOOLBOOTH_OPERATORS);
      const hidden = operates
        ? []
        : await this.prisma.project.findMany({ where: projectsClosedTo(user.id), select: { id: true } });
      const hiddenProjectIds = hidden.map(({ id }) => id);
      return {
        caller: { kind: 'person', ...identity, isOperator: operates, roleByOrganization, hiddenProjectIds },
        topics: [user.id, ...Object.keys(roleByOrganization)],
        expiresAt,
      };
    }

    const [project, other] = await this.prisma.project.findMany({
      where: { AND: [withReference(projectId), projectsOpenTo(user.id)] },
      take: 2,
      ...withOrganization,
    });
    if (!project) throw new ToolboothError('forbidden', 'Choose a project that is open to you.');
    if (other)
      throw new ToolboothError(
        'invalid_request',
        'Several of your projects have this slug. Give the project’s id.',
      );
    return resolveSpender(project, { kind: 'member', ...identity, userId: user.id }, expiresAt);
  }
}
