import { Injectable } from '@nestjs/common';
import {
  changeRules,
  type createKey,
  createProject,
  type createTrust,
  type getProject,
  type InputOf,
  type listProjects,
  noRules,
  type OutputOf,
  type Page,
  ToolboothError,
  updateProject,
} from '@toolbooth/contracts';
import { audit } from '../audit/audit-log.js';
import type { Organization, Project } from '../generated/client.js';
import { refuseTakenSlug } from '../names/slugs.js';
import { findOrganization, lockOrganization } from '../organizations/organizations.repository.js';
import { requireBelowQuota } from '../quotas.js';
import { toLimitColumns, toLimitFields } from '../restrictions/limits.js';
import { RuleNamesService } from '../rules/rule-names.service.js';
import { rulesOf } from '../rules/stored-rules.js';
import { Prisma, type Transaction } from '../storage/prisma.js';
import { found, newestFirst, newId, toPage } from '../storage/rows.js';
import { projectsVisibleTo, withdrawProjectAccess } from './project-access.js';

export type ProjectResponse = OutputOf<typeof getProject>;

const include = { organization: true } as const;

@Injectable()
export class ProjectsService {
  constructor(
    private readonly prisma: Prisma,
    private readonly ruleNames: RuleNamesService,
  ) {}

  async create(request: InputOf<typeof createProject>): Promise<ProjectResponse> {
    const { organization_id: organizationId, restricted } = request.input;
    await this.ruleNames.requireKnown(organizationId, request.input);
    const id = newId('proj');
    return this.prisma.commitChange(topicOf({ id, organizationId, restricted }), (transaction) =>
      this.createIn(transaction, request, id),
    );
  }

  async createIn(
    transaction: Transaction,
    request: InputOf<typeof createProject>,
    id = newId('proj'),
  ): Promise<ProjectResponse> {
    const { organization_id: organizationId, name, slug, restricted } = request.input;
    const rules = changeRules(noRules, request.input);
    const data = { id, organizationId, name, slug, restricted, rules, ...toLimitColumns(request.input) };
    await lockOrganization(transaction, organizationId);
    requireBelowQuota('projects', await transaction.project.count({ where: { organizationId } }));
    await requireUnusedName(transaction, data);
    await audit(transaction, createProject, request, { targetId: id, targetName: name });
    return toResponse(await transaction.project.create({ data, include }).catch(refuseTakenSlug('project')));
  }

  async list(
    { caller, input }: InputOf<typeof listProjects>,
    { project }: Transaction = this.prisma,
  ): Promise<Page<ProjectResponse>> {
    const where = projectsVisibleTo(caller, input.organization_id);
    const projects = await project.findMany({ ...newestFirst(input, where), include });
    return toPage(input, projects.map(toResponse));
  }

  async get(
    { caller, input }: InputOf<typeof getProject>,
    { project }: Transaction = this.prisma,
  ): Promise<ProjectResponse> {
    const where = { id: input.project_id, ...projectsVisibleTo(caller, input.organization_id) };
    return toResponse(found(await project.findFirst({ where, include }), 'project'));
  }

  /** The project that a new key or trust is to belong to: the one that is named, or the default. */
  async getActive(
    { caller, input }: InputOf<typeof createKey | typeof createTrust>,
    database: Transaction,
  ): Promise<ProjectResponse> {
    const { organization_id } = input;
    const project_id =
      input.project_id ?? (await findOrganization(database, organization_id)).defaultProjectId;
    const project = await this.get({ caller, input: { organization_id, project_id } }, database);
    if (!project.archived) return project;
    throw new ToolboothError('conflict', 'This project is archived. Restore it, or choose another.', {
      param: 'project_id',
    });
  }

  async update(request: InputOf<typeof updateProject>): Promise<ProjectResponse> {
    const { organization_id: organizationId, project_id: id, restricted } = request.input;
    await this.ruleNames.requireKnown(organizationId, request.input, await this.get(request));
    return this.prisma.commitChange(topicOf({ id, organizationId, restricted }), (transaction) =>
      this.updateIn(transaction, request),
    );
  }

  async updateIn(transaction: Transaction, request: InputOf<typeof updateProject>): Promise<ProjectResponse> {
    const {
      organization_id: organizationId,
      project_id: id,
      name,
      slug,
      archived,
      restricted,
    } = request.input;
    await lockOrganization(transaction, organizationId);
    const before = await this.get(request, transaction);
    if (archived && before.is_default)
      throw new ToolboothError(
        'conflict',
        'The default project cannot be archived. Disable its keys, or give it a limit of 0.',
        { param: 'archived' },
      );
    if (name !== undefined && name !== before.name)
      await requireUnusedName(transaction, { id, organizationId, name });
    const rules = changeRules(before, request.input);
    const data = { name, slug, archived, restricted, rules, ...toLimitColumns(request.input) };
    const after = toResponse(
      await transaction.project.update({ where: { id }, data, include }).catch(refuseTakenSlug('project')),
    );
    if (restricted && !before.restricted)
      await withdrawProjectAccess(transaction, { organizationId, projectId: id });
    await audit(transaction, updateProject, request, { targetName: after.name, before, after });
    return after;
  }
}

/** Call this under `lockOrganization`. Names that differ only in case would look alike in a list. */
async function requireUnusedName(
  { project }: Transaction,
  { id, organizationId, name }: Pick<Project, 'id' | 'organizationId' | 'name'>,
): Promise<void> {
  const others = await project.findMany({
    where: { organizationId, id: { not: id } },
    select: { name: true, archived: true },
  });
  const same = others.find((other) => other.name.toLowerCase() === name.toLowerCase());
  if (same)
    throw new ToolboothError(
      'conflict',
      `There is already ${same.archived ? 'an archived' : 'a'} project named ${same.name}. Choose another name.`,
      { param: 'name' },
    );
}

/** Whether a project is restricted changes what everyone in its organization may see. */
function topicOf(project: { id: string; organizationId: string; restricted?: boolean }): string {
  return project.restricted === undefined ? project.id : project.organizationId;
}

function toResponse(project: Project & { organization: Organization }): ProjectResponse {
  return {
    id: project.id,
    name: project.name,
    slug: project.slug,
    is_default: project.id === project.organization.defaultProjectId,
    archived: project.archived,
    restricted: project.restricted,
    ...toLimitFields(project),
    ...rulesOf(project),
    created_at: project.createdAt.toISOString(),
  };
}
