import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { type CallAnswer, callTool, type ToolCall } from '@toolbooth/contracts';
import { Generations } from '../generations/generations.js';
import { JobEntrance } from '../jobs/job-entrance.js';
import { Calls } from './calls.js';

@Controller()
export class CallsController {
  constructor(
    private readonly generations: Generations,
    private readonly calls: Calls,
    private readonly jobs: JobEntrance,
  ) {}

  @Handles(callTool)
  call(call: ToolCall): Promise<CallAnswer> {
    const generation = this.generations.open(call);
    return generation.tool.descriptor.job
      ? this.jobs.start(generation, call)
      : this.calls.run(generation, call);
  }
}
