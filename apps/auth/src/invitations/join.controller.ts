import { Controller, Get, Inject, Param, Post } from '@nestjs/common';
import { consolePathOf } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import { emptyForm, joinForm } from '../pages/forms.js';
import { Context, type PageContext } from '../pages/page-context.js';
import { SessionsService } from '../sessions/sessions.service.js';
import type { AuthSettings } from '../settings.js';
import { joinPage } from './join.page.js';
import { JoinService } from './join.service.js';

@Controller('auth/invitation/:secret')
export class JoinController {
  constructor(
    private readonly join: JoinService,
    private readonly sessions: SessionsService,
    @Inject(SETTINGS) private readonly settings: AuthSettings,
  ) {}

  @Get()
  async show(@Context() context: PageContext, @Param('secret') secret: string): Promise<string> {
    const state = await this.join.stateOf(secret, await this.sessions.userOf(context));
    return context.render(joinPage(context, state, this.settings));
  }

  @Post()
  async accept(@Context() context: PageContext, @Param('secret') secret: string): Promise<string> {
    const state = await this.join.stateOf(secret, await this.sessions.userOf(context));
    context.onRefusal(() => joinPage(context, state, this.settings));
    context.readForm(emptyForm);
    if (state.signedIn?.email === state.invitation.email)
      await this.join.joinSignedIn(state.invitation, state.signedIn);
    else
      await this.sessions.signIn(
        context,
        await this.join.joinWithPassword(state, context.readForm(joinForm)),
        'link',
      );
    return context.redirect(consolePathOf(state.invitation.organizationId));
  }
}
