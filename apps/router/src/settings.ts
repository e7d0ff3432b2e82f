import { databaseSettings } from '@toolbooth/database';
import { sealingSettings, serviceSettings, sharedSettings } from '@toolbooth/service';
import { z } from 'zod';
import { providerSettings } from './registry/provider-settings.js';

export const routerSettings = serviceSettings.extend({
  ...databaseSettings,
  ...sealingSettings,
  TOOLBOOTH_PUBLIC_URL: sharedSettings.TOOLBOOTH_PUBLIC_URL,
  TOOLBOOTH_PLATFORM_ID: sharedSettings.TOOLBOOTH_PLATFORM_ID,
  TOOLBOOTH_TOOL_SOURCE_REFRESH_SECONDS: z.coerce
    .number()
    .min(1)
    .default(300)
    .describe('How often the list of each tool source is read again.'),
  ...providerSettings.shape,
});
export type RouterSettings = z.output<typeof routerSettings>;
