import type { ServiceDefinition } from '@toolbooth/service';
import { AuthModule } from './auth.module.js';
import { authSettings } from './settings.js';

export const auth: ServiceDefinition = { name: 'auth', settings: authSettings, module: AuthModule };
