import type { ServiceDefinition } from '@toolbooth/service';
import { RouterModule } from './router.module.js';
import { routerSettings } from './settings.js';

export const router: ServiceDefinition = { name: 'router', settings: routerSettings, module: RouterModule };

// For `toolbooth doctor`, which checks providers without a running service.
export { checkProvider, planCheck } from './provider-checks/check-provider.js';
export { builtInSuppliers } from './registry/built-in-suppliers.js';
export { servesOnCredits } from './registry/offer.js';
export { providerSettings } from './registry/provider-settings.js';
