import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import {
  getGeneration,
  getOrganizationGeneration,
  type InputOf,
  listActivity,
  listAllActivity,
  listOrganizationActivity,
  type OutputOf,
  recordRefusals,
  type RefusedCalls,
} from '@toolbooth/contracts';
import { ActivityService } from './activity.service.js';
import { GenerationsService } from './generations.service.js';
import { RefusalsService } from './refusals.service.js';

@Controller()
export class ActivityController {
  constructor(
    private readonly activity: ActivityService,
    private readonly generations: GenerationsService,
    private readonly refusals: RefusalsService,
  ) {}

  @Handles(getGeneration)
  getOfProject({ caller, input }: InputOf<typeof getGeneration>): Promise<OutputOf<typeof getGeneration>> {
    return this.generations.get(caller, input);
  }

  @Handles(getOrganizationGeneration)
  getOfOrganization({
    caller,
    input,
  }: InputOf<typeof getOrganizationGeneration>): Promise<OutputOf<typeof getOrganizationGeneration>> {
    return this.generations.get(caller, input);
  }

  @Handles(listActivity)
  listOfProject({ caller, input }: InputOf<typeof listActivity>): Promise<OutputOf<typeof listActivity>> {
    return this.activity.list(caller, input);
  }

  @Handles(listOrganizationActivity)
  listOfOrganization({
    caller,
    input,
  }: InputOf<typeof listOrganizationActivity>): Promise<OutputOf<typeof listOrganizationActivity>> {
    return this.activity.list(caller, input);
  }

  @Handles(listAllActivity)
  listAll({ caller, input }: InputOf<typeof listAllActivity>): Promise<OutputOf<typeof listAllActivity>> {
    return this.activity.list(caller, input);
  }

  @Handles(recordRefusals)
  recordRefusals(refusals: RefusedCalls[]): Promise<undefined> {
    return this.refusals.record(refusals);
  }
}
