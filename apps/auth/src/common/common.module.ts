import { Global, Module } from '@nestjs/common';
import { Egress } from '@toolbooth/egress';
import { fromSettings } from '@toolbooth/service';
import { MailService } from './mail.service.js';
import { ThrottlesService } from './throttles.service.js';

/** What any feature may use: mail, throttles and outbound HTTP. */
@Global()
@Module({
  providers: [MailService, ThrottlesService, fromSettings(Egress)],
  exports: [MailService, ThrottlesService, Egress],
})
export class CommonModule {}
