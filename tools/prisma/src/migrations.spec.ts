import { expect, it } from '@jest/globals';
import { createTestDatabase } from '@toolbooth/testing';
import { missingSql } from '../dist/schema-diff.js';

it.each(['auth', 'billing', 'jobs', 'router'])(
  'has migrations that make the Prisma schema of %s',
  async (service) => {
    const scratch = await createTestDatabase();
    expect(await missingSql(service, scratch.url).finally(() => scratch.drop())).toBe('');
  },
);
