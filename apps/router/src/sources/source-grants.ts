import type { Bus } from '@toolbooth/bus';
import { isSlug, resolveOrganizations, type ToolSourceInput } from '@toolbooth/contracts';
import type { SourceSettings } from './source-record.js';

type Grant = ToolSourceInput['organizations'];

/**
 * A grant as it is stored: "all", or ids. One that is left out goes to the installation's only organization.
 * An id that is already `stored` passes, since its organization may have been erased.
 */
export async function resolveGrant(bus: Bus, given: Grant, stored?: Grant): Promise<NonNullable<Grant>> {
  if (given === 'all') return given;
  const kept = given?.filter((id) => Array.isArray(stored) && stored.includes(id)) ?? [];
  const references = given?.filter((reference) => !kept.includes(reference));
  const resolved = await bus.request(resolveOrganizations, { references, param: 'organizations' });
  return [...new Set([...kept, ...resolved])];
}

/**
 * A grant of the YAML file as it is stored. `auth` may be down when the router starts, and the file may name a team
 * that is made later, so a slug that `known` lacks grants nothing yet.
 */
export function toStoredGrant(
  written: Grant,
  known: Partial<Record<string, string | null>> = {},
): Pick<SourceSettings, 'organizations' | 'slugs'> {
  if (!Array.isArray(written) || !written.some(isSlug)) return { organizations: written };
  const idOf = (slug: string): string | null => (Object.hasOwn(known, slug) && known[slug]) || null;
  const slugs = Object.fromEntries(written.filter(isSlug).map((slug) => [slug, idOf(slug)]));
  const ids = [...written.filter((reference) => !isSlug(reference)), ...Object.values(slugs)];
  return { organizations: [...new Set(ids.filter((id) => id !== null))], slugs };
}

export function unresolvedSlugs({ slugs = {} }: SourceSettings): string[] {
  return Object.keys(slugs).filter((slug) => slugs[slug] === null);
}
