import type { ServiceDefinition } from '@toolbooth/service';
import { RouterModule } from './router.module.js';
import { routerSettings } from './settings.js';

export const router: ServiceDefinition = { name: 'router', settings: routerSettings, module: RouterModule };
