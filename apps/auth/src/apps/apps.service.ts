import { Inject, Injectable } from '@nestjs/common';
import {
  changeRules,
  disconnectApp,
  HOUR_MS,
  type InputOf,
  type listApps,
  MINUTE_MS,
  type OutputOf,
  type Page,
  ToolboothError,
  updateApp,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { audit, auditOwnAction } from '../audit/audit-log.js';
import { managedBy } from '../callers/access.js';
import type { ConnectedApp, User } from '../generated/client.js';
import { lockOrganization } from '../organizations/organizations.repository.js';
import { projectsOpenTo } from '../projects/project-access.js';
import { requireBelowQuota } from '../quotas.js';
import { checkAdminRestrictions, namesSetByAdmin } from '../restrictions/admin-restrictions.js';
import { toLimitColumns, toLimitFields } from '../restrictions/limits.js';
import { RuleNamesService } from '../rules/rule-names.service.js';
import { rulesOf } from '../rules/stored-rules.js';
import type { AuthSettings } from '../settings.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { found, newestFirst, newId, toPage } from '../storage/rows.js';
import { fromNow, unexpired } from '../time.js';
import { accessEndsAt } from './app-access.js';

export type AppResponse = OutputOf<typeof updateApp>;
type NewApp = Pick<
  ConnectedApp,
  'name' | 'clientId' | 'organizationId' | 'projectId' | 'limitNanoUsd' | 'limitReset'
>;

const FIRST_TOKEN_TIMEOUT_MS = 15 * MINUTE_MS;

const include = { membership: { include: { user: true } } } as const;

@Injectable()
export class AppsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly ruleNames: RuleNamesService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  /** Stores a person's consent. Its id is the OAuth grant's id. */
  connect(user: User, fields: NewApp): Promise<ConnectedApp> {
    const { name, clientId, organizationId, projectId } = fields;
    const member = { organizationId, userId: user.id };
    return this.prisma.$transaction(async (transaction) => {
      await lockOrganization(transaction, organizationId);
      // The person may have lost the project since the consent page was read.
      if (!(await transaction.project.count({ where: { id: projectId, ...projectsOpenTo(user.id) } })))
        throw new ToolboothError('forbidden', 'Choose one of your projects.');
      requireBelowQuota(
        'connected apps',
        await transaction.connectedApp.count({ where: { ...member, ...this.active() } }),
      );
      const app = await transaction.connectedApp.create({
        data: { ...fields, ...member, id: newId('app'), expiresAt: fromNow(FIRST_TOKEN_TIMEOUT_MS) },
      });
      await auditOwnAction(transaction, user, 'auth.apps.connect', {
        organizationId,
        targetId: app.id,
        targetName: name,
        details: { name, client_id: clientId, project_id: projectId, ...toLimitFields(app) },
      });
      return app;
    });
  }

  async list({ caller, input }: InputOf<typeof listApps>): Promise<Page<AppResponse>> {
    const where = {
      ...managedBy(caller, input.organization_id),
      ...this.active(),
      refreshedAt: { not: null },
    };
    const apps = await this.prisma.connectedApp.findMany({ ...newestFirst(input, where), include });
    return toPage(input, apps.map(this.toResponse));
  }

  get(request: InputOf<typeof disconnectApp>): Promise<AppResponse> {
    return this.find(this.prisma, request);
  }

  async update(request: InputOf<typeof updateApp>): Promise<AppResponse> {
    const { caller, input } = request;
    const where = { id: input.app_id };
    await this.ruleNames.requireKnown(input.organization_id, input, await this.get(request));
    return this.prisma.commitChange(where.id, async (transaction) => {
      await lockOrganization(transaction, input.organization_id);
      const before = await this.find(transaction, request);
      const changed = await transaction.connectedApp.update({
        where,
        data: { ...toLimitColumns(input), rules: changeRules(before, input) },
      });
      const data = { adminRestrictions: checkAdminRestrictions(caller, input, changed) };
      const after = this.toResponse(await transaction.connectedApp.update({ where, data, include }));
      await audit(transaction, updateApp, request, { targetName: after.name, before, after });
      return after;
    });
  }

  disconnect(request: InputOf<typeof disconnectApp>): Promise<AppResponse> {
    return this.prisma.commitChange(request.input.app_id, async (transaction) => {
      const app = await this.find(transaction, request);
      await transaction.connectedApp.deleteMany({ where: { id: app.id } });
      await audit(transaction, disconnectApp, request, { targetName: app.name });
      return app;
    });
  }

  /** Disconnects an app that revoked one of its tokens, or replayed a code or a refresh token. */
  async revokeGrant(id: string): Promise<void> {
    await this.prisma.commitChange(id, async (transaction) => {
      const app = await transaction.connectedApp.findUnique({ where: { id }, include });
      const { count } = await transaction.connectedApp.deleteMany({ where: { id } });
      if (!app || count === 0) return;
      const facts = { organizationId: app.organizationId, targetId: id, targetName: app.name };
      await auditOwnAction(transaction, app.membership.user, 'auth.apps.revoke', facts);
    });
  }

  private async find(
    { connectedApp }: Transaction,
    { caller, input }: InputOf<typeof disconnectApp>,
  ): Promise<AppResponse> {
    const where = { id: input.app_id, ...managedBy(caller, input.organization_id) };
    return this.toResponse(
      found(await connectedApp.findFirst({ where, include }), 'connected app', 'app_id'),
    );
  }

  /** A Prisma filter for the apps whose access has not ended. */
  private active(): Record<'createdAt' | 'expiresAt', { gt?: Date }> {
    const hours = this.settings.TOOLBOOTH_APP_SIGN_IN_HOURS;
    return { ...unexpired(), createdAt: { gt: hours === undefined ? undefined : fromNow(-hours * HOUR_MS) } };
  }

  private readonly toResponse = (app: ConnectedApp & { membership: { user: User } }): AppResponse => ({
    id: app.id,
    name: app.name,
    client_id: app.clientId,
    project_id: app.projectId,
    user_id: app.userId,
    user_email: app.membership.user.email,
    ...toLimitFields(app),
    ...rulesOf(app),
    set_by_admin: namesSetByAdmin(app),
    created_at: app.createdAt.toISOString(),
    refreshed_at: (app.refreshedAt ?? app.createdAt).toISOString(),
    expires_at: accessEndsAt(app, this.settings).toISOString(),
  });
}
