import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { type InputOf, type OutputOf, stepJob } from '@toolbooth/contracts';
import { JobSteps } from './job-steps.js';

@Controller()
export class JobStepsController {
  constructor(private readonly steps: JobSteps) {}

  @Handles(stepJob)
  step(request: InputOf<typeof stepJob>): Promise<OutputOf<typeof stepJob>> {
    return this.steps.step(request);
  }
}
