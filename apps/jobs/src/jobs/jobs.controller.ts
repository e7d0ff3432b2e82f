import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  cancelJob,
  cancelOrganizationJob,
  createJob,
  getJob,
  getJobRequest,
  getOrganizationJob,
  type InputOf,
  type Job,
  listJobs,
  listOrganizationJobs,
  type NewJob,
  type Page,
  submitJob,
} from '@toolbooth/contracts';
import { JobsService } from './jobs.service.js';
import { type JobView, ManagementService } from './management.service.js';
import type { RequestView } from './request-view.js';

@Controller()
export class JobsController {
  constructor(
    private readonly jobs: JobsService,
    private readonly management: ManagementService,
  ) {}

  @Handles(submitJob)
  submit(job: NewJob): Promise<Job> {
    return this.jobs.create(job);
  }

  @Handles(createJob)
  create(job: NewJob): Promise<Job> {
    return this.jobs.create(job);
  }

  @Handles(getJob)
  get(request: InputOf<typeof getJob>): Promise<Job> {
    return this.jobs.get(request);
  }

  @Handles(listJobs)
  list(request: InputOf<typeof listJobs>): Promise<Page<Job>> {
    return this.jobs.list(request);
  }

  @Handles(cancelJob)
  cancel(request: InputOf<typeof cancelJob>): Promise<Job> {
    return this.jobs.cancel(request);
  }

  @Handles(listOrganizationJobs)
  listOfOrganization({ input }: InputOf<typeof listOrganizationJobs>): Promise<Page<JobView>> {
    return this.management.list(input);
  }

  @Handles(getOrganizationJob)
  getOfOrganization({ input }: InputOf<typeof getOrganizationJob>): Promise<JobView & RequestView> {
    return this.management.get(input.organization_id, input.job_id);
  }

  @Handles(cancelOrganizationJob)
  cancelOfOrganization(request: InputOf<typeof cancelOrganizationJob>): Promise<JobView> {
    return this.management.cancel(request);
  }

  @Handles(getJobRequest)
  getRequest({ caller, input }: InputOf<typeof getJobRequest>): Promise<RequestView> {
    return this.management.getOwnRequest(caller, input.job_id);
  }
}
