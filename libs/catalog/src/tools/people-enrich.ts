import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { linkedInProfile } from '../arguments/addresses.js';
import { defineTool } from '../define-tool.js';
import type { Maybe } from '../results/fields.js';
import { normalizePerson, person, type RawPerson } from '../results/person.js';

export const peopleEnrich = defineTool({
  name: 'people_enrich',
  title: 'People Enrich',
  description:
    'Look up one professional profile by its LinkedIn URL and get the name, title, company and location, never an email address or phone number. person is null if nothing matches. Without a URL use people_search.',
  input: z.object({
    linkedin_url: linkedInProfile.describe('The profile, e.g. "https://www.linkedin.com/in/example".'),
  }),
  output: z.object({ person: person.nullable() }),
  example: { linkedin_url: 'https://www.linkedin.com/in/example' },
  useCases: ['sales', 'research'],
  tags: ['people', 'enrichment'],
  cap: { base: usd('0.03'), min: usd('0.002') },
  isSensitive: () => true,
  normalize: (raw: { person: Maybe<RawPerson> }) => ({ person: normalizePerson(raw.person ?? {}) }),
});
