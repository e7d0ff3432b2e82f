import { Injectable } from '@nestjs/common';
import { Bus } from '@toolbooth/bus';
import {
  findOrganizationIds,
  findProjectId,
  isSlug,
  isSpender,
  type ManagementRequest,
  ToolboothError,
} from '@toolbooth/contracts';

/** Replaces slugs with ids in every management call, so that no service has to know of them. */
@Injectable()
export class SlugsService {
  constructor(private readonly bus: Bus) {}

  async findOrganizationId(slug: string): Promise<string | undefined> {
    const ids = await this.bus.request(findOrganizationIds, { slugs: [slug] });
    return Object.hasOwn(ids, slug) ? ids[slug] : undefined;
  }

  /** Call this once the caller's permission is checked, since it tells which slugs exist. */
  async resolve(request: ManagementRequest): Promise<ManagementRequest> {
    const { caller } = request;
    if (isSpender(caller)) return request;
    const input = { ...request.input };
    if (isSlug(input.organization_id))
      input.organization_id =
        (await this.findOrganizationId(input.organization_id)) ?? notFound('organization');

    const { organization_id: organizationId, project_id: slug } = input;
    if (!isSlug(slug)) return { ...request, input };
    if (typeof organizationId !== 'string')
      throw new ToolboothError(
        'invalid_request',
        'A project’s slug is unique only in its organization. Give organization_id too, or the project’s id.',
        { param: 'project_id' },
      );
    input.project_id =
      (await this.bus.request(findProjectId, { caller, organizationId, slug })) ?? notFound('project');
    return { ...request, input };
  }
}

function notFound(kind: 'organization' | 'project'): never {
  const param = `${kind}_id`;
  throw new ToolboothError('not_found', `There is no such ${kind}. Check ${param}.`, { param });
}
