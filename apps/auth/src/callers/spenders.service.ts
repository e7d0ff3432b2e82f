import { Injectable } from '@nestjs/common';
import {
  type CallerReference,
  type Spender,
  type SpenderReference,
  ToolboothError,
} from '@toolbooth/contracts';
import { filterOpen, projectsOpenTo } from '../projects/project-access.js';
import { Prisma } from '../storage/prisma.js';
import { covers } from '../trusts/subjects.js';
import {
  resolveAppSpender,
  resolveKeySpender,
  resolveSpender,
  resolveTrustSpender,
  withOrganization,
  withProject,
} from './spender.js';

const onlyId = { select: { id: true } } as const;
const lastStop = { select: { id: true, stoppedAt: true } } as const;

interface Active {
  id: string;
  stoppedAt?: Date | null;
  organization?: Active;
}

/** How spenders stand now, for jobs, which outlast the request that brought a credential. */
@Injectable()
export class SpendersService {
  constructor(private readonly prisma: Prisma) {}

  async refresh(reference: CallerReference): Promise<Spender> {
    const spender = await this.find(reference);
    if (!spender) throw new ToolboothError('forbidden', 'Whoever made this call no longer has access.');
    return spender;
  }

  async findStopTimes(references: SpenderReference[]): Promise<number[]> {
    const idsOf = (kind: Spender['kind']): { in: string[] } => ({
      in: references.flatMap((each) => (each.kind === kind && each.id ? each.id : [])),
    });
    const { project, apiKey, connectedApp, trust } = this.prisma;
    const projectIds = { in: references.map(({ projectId }) => projectId) };
    const active: Active[][] = await Promise.all([
      project.findMany({
        where: { id: projectIds, archived: false, organization: { suspended: false } },
        select: { ...lastStop.select, organization: lastStop },
      }),
      apiKey.findMany({ where: { id: idsOf('key'), revokedAt: null, disabled: false }, ...lastStop }),
      connectedApp.findMany({ where: { id: idsOf('app') }, ...onlyId }),
      trust.findMany({ where: { id: idsOf('trust') }, ...onlyId }),
    ]);
    const timeById = new Map(active.flat().map((row) => [row.id, lastStopOf(row)]));
    const timeOf = (id: string): number => timeById.get(id) ?? Infinity;

    const members = await filterOpen(
      this.prisma,
      references.filter(({ kind }) => kind === 'member'),
    );
    const open = new Set(members.map(({ projectId, id }) => `${projectId} ${id}`));
    return references.map(({ projectId, id = projectId }) =>
      Math.max(timeOf(projectId), open.has(`${projectId} ${id}`) ? 0 : timeOf(id)),
    );
  }

  async isSuspended(id: string): Promise<boolean> {
    return (await this.prisma.organization.count({ where: { id, suspended: true } })) > 0;
  }

  private async find({ kind, id, projectId, child, subject = '' }: CallerReference): Promise<Spender | null> {
    switch (kind) {
      case 'key': {
        const key = await this.prisma.apiKey.findUnique({ where: { id }, ...withProject });
        const row = child && (await this.prisma.childKey.findUnique({ where: { id: child.id } }));
        return key && row !== null ? resolveKeySpender(key, row).caller : null;
      }
      case 'trust': {
        const trust = await this.prisma.trust.findUnique({ where: { id }, ...withProject });
        return trust && covers(trust.subject, subject)
          ? resolveTrustSpender(trust, subject, null).caller
          : null;
      }
      case 'app': {
        const app = await this.prisma.connectedApp.findUnique({ where: { id }, ...withProject });
        return app && resolveAppSpender(app, null).caller;
      }
      case 'member': {
        const user = await this.prisma.user.findFirst({ where: { id, disabled: false } });
        const where = { id: projectId, ...projectsOpenTo(id) };
        const project = user && (await this.prisma.project.findFirst({ where, ...withOrganization }));
        return project && resolveSpender(project, { kind, id, label: user.email, userId: id }, null).caller;
      }
    }
  }
}

function lastStopOf({ stoppedAt, organization }: Active): number {
  return Math.max(stoppedAt?.getTime() ?? 0, organization?.stoppedAt?.getTime() ?? 0);
}
