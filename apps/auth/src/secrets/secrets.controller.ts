import { Controller } from '@nestjs/common';
import { Handles } from '@toolbooth/bus';
import { type OutputOf, resealAuthSecrets } from '@toolbooth/contracts';
import { Sealer } from '@toolbooth/service';
import { Prisma } from '../storage/prisma.js';

@Controller()
export class SecretsController {
  constructor(
    private readonly prisma: Prisma,
    private readonly sealer: Sealer,
  ) {}

  @Handles(resealAuthSecrets)
  async reseal(): Promise<OutputOf<typeof resealAuthSecrets>> {
    const keys = await this.prisma.installationKey.findMany({ where: { sealed: true } });
    const stale = keys.filter(({ value }) => !value.startsWith(this.sealer.currentPrefix));
    for (const { name, value } of stale) {
      const data = { value: this.sealer.seal(this.sealer.open(value, name), name) };
      await this.prisma.installationKey.update({ where: { name }, data });
    }
    return { resealed: stale.length };
  }
}
