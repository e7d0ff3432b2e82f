import { type CanActivate, Inject, Injectable } from '@nestjs/common';
import { ToolboothError } from '@toolbooth/contracts';
import { SETTINGS } from '@toolbooth/service';
import type { AuthSettings } from '../settings.js';

@Injectable()
export class SignUpOpenGuard implements CanActivate {
  constructor(@Inject(SETTINGS) private readonly settings: AuthSettings) {}

  canActivate(): boolean {
    if (this.settings.TOOLBOOTH_SIGN_UP === 'open') return true;
    throw new ToolboothError('forbidden', 'Accounts here are by invitation. Ask your team for one.');
  }
}
