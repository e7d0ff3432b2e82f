import { Inject, Injectable } from '@nestjs/common';
import { API_KEY_PREFIX, type Credential, type ResolvedCaller, ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { accessEndsAt, audienceOf } from '../apps/app-access.js';
import { keyStatus } from '../keys/key-status.js';
import { Sessions } from '../people/sessions.js';
import { hashOf, isSameSecret, Mint, prefixOf } from '../secrets/mint.js';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { isOperator } from './access.js';
import { toSpendingLimit } from './limits.js';
import { spendingIn, withOrganization } from './spender.js';

const refusalOfStatus = {
  revoked: 'This API key was revoked. Create a new one under API keys.',
  disabled: 'This API key is disabled. Enable it under API keys, or use another.',
  expired: 'This API key has expired. Extend it under API keys, or use another.',
};

/** Turns a credential into the caller that it stands for. */
@Injectable()
export class Callers {
  constructor(
    private readonly prisma: Prisma,
    private readonly mint: Mint,
    private readonly sessions: Sessions,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  async resolve(credential: Credential): Promise<ResolvedCaller> {
    if (credential.kind === 'session') return this.ofSession(credential.secret, credential.projectId);
    const { secret, audience } = credential;
    if (audience === 'rest' && isSameSecret(secret, this.settings.TOOLBOOTH_ADMIN_TOKEN))
      return { caller: { kind: 'operator' }, topics: [], expiresAt: null };
    return secret.startsWith(prefixOf.accessToken)
      ? this.ofAccessToken(secret, audience)
      : this.ofKey(secret);
  }

  private async ofKey(secret: string): Promise<ResolvedCaller> {
    const key =
      this.mint.isGenuine('apiKey', secret) &&
      (await this.prisma.apiKey.findUnique({
        where: { secretHash: hashOf(secret) },
        include: { project: withOrganization },
      }));
    if (!key)
      throw new ToolboothError(
        'invalid_api_key',
        `This API key is not valid. Copy the whole key, which starts with ${API_KEY_PREFIX}, or create a new one.`,
      );
    const status = keyStatus(key, new Date());
    if (status !== 'active') throw new ToolboothError(`api_key_${status}`, refusalOfStatus[status]);

    return spendingIn(
      key.project,
      {
        kind: 'key',
        id: key.id,
        label: key.name,
        userId: key.userId,
        limit: toSpendingLimit(key),
        requestsPerMinute: key.requestsPerMinute,
        rateSetByOperator: key.rateSetByOperator,
        tools: key.restrictsTools ? key.tools : null,
      },
      key.expiresAt?.getTime() ?? null,
    );
  }

  private async ofAccessToken(secret: string, audience: 'rest' | 'mcp'): Promise<ResolvedCaller> {
    const token = this.mint.isGenuine('accessToken', secret)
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

    const { id, name: label, userId } = app;
    return spendingIn(
      app.project,
      { kind: 'app', id, label, userId, limit: toSpendingLimit(app) },
      expiresAt,
    );
  }

  private async ofSession(secret: string, projectId: string | undefined): Promise<ResolvedCaller> {
    const session = await this.sessions.find(secret);
    if (!session) throw new ToolboothError('invalid_token', 'You are signed out. Sign in again.');
    const { user } = session;
    const expiresAt = session.expiresAt.getTime();
    const identity = { id: user.id, label: user.email };

    if (projectId === undefined) {
      const memberships = await this.prisma.membership.findMany({ where: { userId: user.id } });
      const roleByOrganization = Object.fromEntries(memberships.map((row) => [row.organizationId, row.role]));
      const operates = isOperator(user, this.settings.TOOLBOOTH_OPERATORS);
      return {
        caller: { kind: 'person', ...identity, isOperator: operates, roleByOrganization },
        topics: [user.id],
        expiresAt,
      };
    }

    const project = await this.prisma.project.findFirst({
      where: { id: projectId, organization: { memberships: { some: { userId: user.id } } } },
      ...withOrganization,
    });
    if (!project)
      throw new ToolboothError('forbidden', 'Choose a project of an organization that you belong to.');
    return spendingIn(project, { kind: 'member', ...identity, userId: user.id }, expiresAt);
  }
}
