import { Controller, Get, Post, UseGuards } from '@nestjs/common';
import type { User } from '../generated/client.js';
import { consentForm, emptyForm } from '../pages/forms.js';
import { Context, type PageContext } from '../pages/page-context.js';
import { CurrentUser, SignedInGuard } from '../sessions/signed-in.guard.js';
import { consentPage } from './consent.page.js';
import { ConsentService } from './consent.service.js';

@Controller('auth/consent/:uid')
@UseGuards(SignedInGuard)
export class ConsentController {
  constructor(private readonly consent: ConsentService) {}

  @Get()
  async show(@Context() context: PageContext, @CurrentUser() user: User): Promise<string> {
    return context.render(consentPage(context, await this.consent.requestOf(context, user)));
  }

  @Post()
  async decide(@Context() context: PageContext, @CurrentUser() user: User): Promise<string> {
    const request = await this.consent.requestOf(context, user);
    context.onRefusal(() => consentPage(context, request));
    context.readForm(emptyForm);
    return context.redirect(
      context.field('decision') === 'allow'
        ? await this.consent.allow(context, request, context.readForm(consentForm))
        : await this.consent.deny(context),
    );
  }
}
