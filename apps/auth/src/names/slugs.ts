import { ToolboothError } from '@toolbooth/contracts';
import { violates } from '../storage/prisma.js';

/** A Prisma filter for the organizations or projects that have one of these ids or slugs. */
export function withReference(...references: string[]): {
  OR: [{ id: { in: string[] } }, { slug: { in: string[] } }];
} {
  return { OR: [{ id: { in: references } }, { slug: { in: references } }] };
}

export function slugTaken(kind: 'organization' | 'project'): ToolboothError {
  return new ToolboothError('conflict', `Another ${kind} has this slug. Choose another.`, { param: 'slug' });
}

/** For the `catch` of a write, since an index is what keeps slugs unique. */
export function refuseTakenSlug(kind: 'organization' | 'project'): (error: unknown) => never {
  return (error) => {
    throw violates(error, 'unique') ? slugTaken(kind) : error;
  };
}
