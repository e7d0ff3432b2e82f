import { databaseSettings } from '@toolbooth/database';
import { sealingSettings, serviceSettings, sharedSettings } from '@toolbooth/service';
import type { z } from 'zod';
import { providerSettings } from './registry/provider-settings.js';

export const routerSettings = serviceSettings.extend({
  ...databaseSettings,
  ...sealingSettings,
  TOOLBOOTH_PUBLIC_URL: sharedSettings.TOOLBOOTH_PUBLIC_URL,
  TOOLBOOTH_PLATFORM_ID: sharedSettings.TOOLBOOTH_PLATFORM_ID,
  ...providerSettings.shape,
});
export type RouterSettings = z.output<typeof routerSettings>;
