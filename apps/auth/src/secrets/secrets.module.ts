import { Global, Module } from '@nestjs/common';
import { fromSettings, Sealer } from '@toolbooth/service';
import { Prisma } from '../storage/prisma.js';
import { InstallationKeys } from './installation-keys.js';
import { SecretsController } from './secrets.controller.js';
import { SecretsService } from './secrets.service.js';

@Global()
@Module({
  controllers: [SecretsController],
  providers: [
    SecretsService,
    fromSettings(Sealer),
    {
      provide: InstallationKeys,
      inject: [Prisma, Sealer],
      useFactory: (prisma: Prisma, sealer: Sealer) => InstallationKeys.load(prisma, sealer),
    },
  ],
  exports: [SecretsService, Sealer, InstallationKeys],
})
export class SecretsModule {}
