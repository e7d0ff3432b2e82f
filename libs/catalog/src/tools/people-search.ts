import { usd } from '@toolbooth/contracts';
import { z } from 'zod';
import { count, MAX_NAME_CHARS, MAX_QUERY_CHARS, oneOrMoreOf, optional, text } from '../arguments/fields.js';
import { defineTool } from '../define-tool.js';
import { take } from '../results/fields.js';
import { normalizePerson, person, type RawPerson } from '../results/person.js';

export const peopleSearch = defineTool({
  name: 'people_search',
  title: 'People Search',
  description:
    'Find professional profiles by role, company, name or description. Give at least one of query, title, company and name. It never returns email addresses or phone numbers. With a LinkedIn URL in hand use people_enrich.',
  input: z
    .object({
      query: optional(text(MAX_QUERY_CHARS)).describe(
        'The kind of person, e.g. "robotics researchers in Zurich".',
      ),
      title: optional(text(MAX_NAME_CHARS)).describe('A job title, e.g. "Head of Data".'),
      company: optional(text(MAX_NAME_CHARS)).describe("The employer's name or domain."),
      name: optional(text(MAX_NAME_CHARS)).describe("The person's name."),
      max_results: count(25, 5, 'How many people to return'),
    })
    .check(oneOrMoreOf('query', 'title', 'company', 'name')),
  output: z.object({ people: z.array(person) }),
  example: { title: 'Head of Data', company: 'example.com', max_results: 3 },
  useCases: ['sales', 'research'],
  tags: ['people', 'search'],
  cap: { base: usd('0.02'), perUnit: usd('0.01'), units: (args) => args.max_results, min: usd('0.005') },
  isSensitive: () => true,
  normalize: (raw: { people: RawPerson[] }, args) => ({
    people: take(raw.people, args.max_results, normalizePerson),
  }),
});
