import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  addProjectMember,
  createProject,
  getProject,
  type InputOf,
  listProjectMembers,
  listProjects,
  type Page,
  removeProjectMember,
  updateProject,
} from '@toolbooth/contracts';
import { type ProjectMemberResponse, ProjectMembersService } from './project-members.service.js';
import { type ProjectResponse, ProjectsService } from './projects.service.js';

@Controller()
export class ProjectsController {
  constructor(
    private readonly projects: ProjectsService,
    private readonly members: ProjectMembersService,
  ) {}

  @Handles(createProject)
  create(request: InputOf<typeof createProject>): Promise<ProjectResponse> {
    return this.projects.create(request);
  }

  @Handles(listProjects)
  list(request: InputOf<typeof listProjects>): Promise<Page<ProjectResponse>> {
    return this.projects.list(request);
  }

  @Handles(getProject)
  get(request: InputOf<typeof getProject>): Promise<ProjectResponse> {
    return this.projects.get(request);
  }

  @Handles(updateProject)
  update(request: InputOf<typeof updateProject>): Promise<ProjectResponse> {
    return this.projects.update(request);
  }

  @Handles(listProjectMembers)
  listMembers(request: InputOf<typeof listProjectMembers>): Promise<Page<ProjectMemberResponse>> {
    return this.members.list(request);
  }

  @Handles(addProjectMember)
  addMember(request: InputOf<typeof addProjectMember>): Promise<ProjectMemberResponse> {
    return this.members.add(request);
  }

  @Handles(removeProjectMember)
  removeMember(request: InputOf<typeof removeProjectMember>): Promise<ProjectMemberResponse> {
    return this.members.remove(request);
  }
}
