import { Controller, Inject } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  disconnectApp,
  type InputOf,
  listApps,
  type OutputOf,
  type Page,
  updateApp,
} from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { managedBy } from '../callers/access.js';
import { showLimit, toLimitColumns } from '../callers/limits.js';
import type { ConnectedApp, User } from '../generated/client.js';
import type { AuthSettings } from '../settings.js';
import { Changes } from '../storage/changes.js';
import { Prisma } from '../storage/prisma.js';
import { found, newestFirst, toPage } from '../storage/rows.js';
import { fromNow, HOUR_MS, unexpired } from '../time.js';
import { accessEndsAt } from './app-access.js';

type ShownApp = OutputOf<typeof updateApp>;

const include = { membership: { include: { user: true } } } as const;

@Controller()
export class AppsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly changes: Changes,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  @Handles(listApps)
  async list({ caller, input }: InputOf<typeof listApps>): Promise<Page<ShownApp>> {
    const hours = this.settings.TOOLBOOTH_APP_SIGN_IN_HOURS;
    const where = {
      ...managedBy(caller, input.organization_id),
      ...unexpired(),
      refreshedAt: { not: null },
      createdAt: { gt: hours === undefined ? undefined : fromNow(-hours * HOUR_MS) },
    };
    const apps = await this.prisma.connectedApp.findMany({ ...newestFirst(input, where), include });
    return toPage(input, apps.map(this.show));
  }

  @Handles(updateApp)
  update({ caller, input }: InputOf<typeof updateApp>): Promise<ShownApp> {
    const where = { id: input.app_id, ...managedBy(caller, input.organization_id) };
    return this.changes.commit(where.id, async ({ connectedApp }) => {
      await connectedApp.updateMany({ where, data: toLimitColumns(input) });
      return this.show(found(await connectedApp.findFirst({ where, include }), 'connected app', 'app_id'));
    });
  }

  @Handles(disconnectApp)
  disconnect({ caller, input }: InputOf<typeof disconnectApp>): Promise<ShownApp> {
    const where = { id: input.app_id, ...managedBy(caller, input.organization_id) };
    return this.changes.commit(where.id, async ({ connectedApp }) => {
      const app = found(await connectedApp.findFirst({ where, include }), 'connected app', 'app_id');
      await connectedApp.deleteMany({ where });
      return this.show(app);
    });
  }

  private readonly show = (app: ConnectedApp & { membership: { user: User } }): ShownApp => ({
    id: app.id,
    name: app.name,
    client_id: app.clientId,
    project_id: app.projectId,
    user_id: app.userId,
    user_email: app.membership.user.email,
    ...showLimit(app),
    created_at: app.createdAt.toISOString(),
    refreshed_at: (app.refreshedAt ?? app.createdAt).toISOString(),
    expires_at: accessEndsAt(app, this.settings).toISOString(),
  });
}
