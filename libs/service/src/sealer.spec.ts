import { expect, it } from '@jest/globals';
import { Sealer } from './sealer.js';

const sealerWith = (key, ...others) =>
  new Sealer({ TOOLBOOTH_MASTER_KEY: key, TOOLBOOTH_OTHER_MASTER_KEYS: others });
const sealed = sealerWith('old').seal('a secret', 'row 1');

it('opens a secret only for the row it was sealed for', () => {
  expect(sealed).not.toContain('secret');
  expect(sealerWith('old').open(sealed, 'row 1')).toBe('a secret');
  expect(() => sealerWith('old').open(sealed, 'row 2')).toThrow();
});

it('opens what an earlier master key sealed only while that key is listed', () => {
  expect(sealerWith('new', 'old').open(sealed, 'row 1')).toBe('a secret');
  expect(() => sealerWith('new').open(sealed, 'row 1')).toThrow('TOOLBOOTH_OTHER_MASTER_KEYS');
});
