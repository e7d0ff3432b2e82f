import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { type CallAnswer, callTool, type ToolCall } from '@toolbooth/contracts';
import { Generations } from '../generations/generations.js';
import { Calls } from './calls.js';

@Controller()
export class CallsController {
  constructor(
    private readonly generations: Generations,
    private readonly calls: Calls,
  ) {}

  @Handles(callTool)
  call(call: ToolCall): Promise<CallAnswer> {
    return this.calls.run(this.generations.open(call), call);
  }
}
