import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  findNames,
  findOrganizationIds,
  findProjectId,
  type InputOf,
  type OutputOf,
  resolveOrganizations,
} from '@toolbooth/contracts';
import { NamesService } from './names.service.js';

@Controller()
export class NamesController {
  constructor(private readonly names: NamesService) {}

  @Handles(findNames)
  findNames(request: InputOf<typeof findNames>): Promise<OutputOf<typeof findNames>> {
    return this.names.findNames(request);
  }

  @Handles(findOrganizationIds)
  findOrganizationIds(request: InputOf<typeof findOrganizationIds>): Promise<Record<string, string>> {
    return this.names.findOrganizationIds(request);
  }

  @Handles(findProjectId)
  findProjectId(request: InputOf<typeof findProjectId>): Promise<string | null> {
    return this.names.findProjectId(request);
  }

  @Handles(resolveOrganizations)
  resolveGrant(request: InputOf<typeof resolveOrganizations>): Promise<string[]> {
    return this.names.resolveGrant(request);
  }
}
