import { Global, Module, type OnApplicationShutdown } from '@nestjs/common';
import { Egress } from '@toolbooth/egress';
import { SETTINGS } from '@toolbooth/service';
import type { AuthSettings } from '../settings.js';
import { MailService } from './mail.service.js';
import { ThrottlesService } from './throttles.service.js';

/** What any feature may use: mail, throttles and outbound HTTP. */
@Global()
@Module({
  providers: [
    MailService,
    ThrottlesService,
    { provide: Egress, inject: [SETTINGS], useFactory: (settings: AuthSettings) => new Egress(settings) },
  ],
  exports: [MailService, ThrottlesService, Egress],
})
export class CommonModule implements OnApplicationShutdown {
  constructor(private readonly egress: Egress) {}

  onApplicationShutdown(): Promise<void> {
    return this.egress.close();
  }
}
