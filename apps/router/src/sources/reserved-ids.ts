import { providerIds } from '@toolbooth/providers';
import type { RouterSettings } from '../settings.js';

/** A source's id is a provider's id, so it cannot be one that routing already knows. */
export function reservedIds(settings: RouterSettings): string[] {
  return [settings.TOOLBOOTH_PLATFORM_ID, ...providerIds];
}
