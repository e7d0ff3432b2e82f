import { Injectable } from '@nestjs/common';
import {
  type findNames,
  type findOrganizationIds,
  type findProjectId,
  type InputOf,
  isSlug,
  type OutputOf,
  type resolveOrganizations,
  ToolboothError,
} from '@toolbooth/contracts';
import { projectsVisibleTo } from '../projects/project-access.js';
import { Prisma } from '../storage/prisma.js';
import { withReference } from './slugs.js';

/** Turns ids into names, and slugs into ids. Nothing past the gateway and the router sees a slug in place of an id. */
@Injectable()
export class NamesService {
  constructor(private readonly prisma: Prisma) {}

  /** For the ids in other services' reports. */
  async findNames({ ids }: InputOf<typeof findNames>): Promise<OutputOf<typeof findNames>> {
    const where = { id: { in: ids } };
    const named = { where, select: { id: true, name: true } } as const;
    const users = await this.prisma.user.findMany({ where, select: { id: true, email: true } });
    const rows = [
      ...users.map(({ id, email }) => ({ id, name: email })),
      ...(await this.prisma.organization.findMany(named)),
      ...(await this.prisma.project.findMany(named)),
      ...(await this.prisma.apiKey.findMany(named)),
      ...(await this.prisma.connectedApp.findMany(named)),
      ...(await this.prisma.trust.findMany(named)),
    ];
    return Object.fromEntries(rows.map(({ id, name }) => [id, name]));
  }

  async findOrganizationIds({ slugs }: InputOf<typeof findOrganizationIds>): Promise<Record<string, string>> {
    return Object.fromEntries(await this.idsOf(slugs.filter(isSlug)));
  }

  async findProjectId({
    caller,
    organizationId,
    slug,
  }: InputOf<typeof findProjectId>): Promise<string | null> {
    const where = { slug, ...projectsVisibleTo(caller, organizationId) };
    return (await this.prisma.project.findFirst({ where, select: { id: true } }))?.id ?? null;
  }

  async resolveGrant({ references, param }: InputOf<typeof resolveOrganizations>): Promise<string[]> {
    if (!references) return [await this.onlyOrganization(param)];
    const ids = await this.idsOf(references);
    const resolve = (reference: string): string => {
      const id = ids.get(reference);
      if (id !== undefined) return id;
      throw new ToolboothError('invalid_request', `"${reference}" in \`${param}\` is not an organization.`, {
        param,
      });
    };
    return [...new Set(references.map(resolve))];
  }

  private async idsOf(references: string[]): Promise<Map<string, string>> {
    const rows = await this.prisma.organization.findMany({
      where: withReference(...references),
      select: { id: true, slug: true },
    });
    const ids = new Map(rows.map(({ id, slug }) => [slug ?? id, id]));
    for (const { id } of rows) if (references.includes(id)) ids.set(id, id);
    return ids;
  }

  private async onlyOrganization(param: string): Promise<string> {
    const [only, other] = await this.prisma.organization.findMany({ select: { id: true }, take: 2 });
    if (only && !other) return only.id;
    throw new ToolboothError(
      'invalid_request',
      `Give \`${param}\`: a list of those that may use it, or "all".`,
      { param },
    );
  }
}
