import { Global, Module } from '@nestjs/common';
import { Sealer, SETTINGS } from '@toolbooth/service';
import type { AuthSettings } from '../settings.js';
import { Prisma } from '../storage/prisma.js';
import { InstallationKeys } from './installation-keys.js';
import { SecretsController } from './secrets.controller.js';
import { SecretsService } from './secrets.service.js';

@Global()
@Module({
  controllers: [SecretsController],
  providers: [
    SecretsService,
    { provide: Sealer, inject: [SETTINGS], useFactory: (settings: AuthSettings) => new Sealer(settings) },
    {
      provide: InstallationKeys,
      inject: [Prisma, Sealer],
      useFactory: (prisma: Prisma, sealer: Sealer) => InstallationKeys.load(prisma, sealer),
    },
  ],
  exports: [SecretsService, Sealer, InstallationKeys],
})
export class SecretsModule {}
