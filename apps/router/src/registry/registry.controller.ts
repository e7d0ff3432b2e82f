import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { describeTools, type InputOf, type ToolCatalog } from '@toolbooth/contracts';
import { ToolRegistry } from './tool-registry.js';

@Controller()
export class RegistryController {
  constructor(private readonly registry: ToolRegistry) {}

  @Handles(describeTools)
  describe({ knownVersion }: InputOf<typeof describeTools>): ToolCatalog {
    return this.registry.describe(knownVersion);
  }
}
