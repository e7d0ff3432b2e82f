import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import * as catalog from './index.js';
import * as tools from './tools/index.js';

const { builtInTools, inputJsonSchema, outputJsonSchema } = catalog;

function normalize(tool, raw, args = {}) {
  const notes = [];
  const result = tool.normalize(raw, tool.input.parse({ ...tool.example, ...args }), (text) =>
    notes.push(text),
  );
  return { ...result, notes };
}

const problemOf = (tool, args) => tool.input.safeParse(args).error?.issues[0];

it('has 21 tools, each with a name of its own', () => {
  expect(new Set(builtInTools.map(({ name }) => name)).size).toBe(21);
});

it('lists every tool that is exported', () => {
  expect(Object.values(tools).filter((tool) => !builtInTools.includes(tool))).toEqual([]);
});

describe.each(builtInTools)('$name', (tool) => {
  it('reads its example, and reads the stored form of it the same way', () => {
    const args = tool.input.parse(tool.example);
    expect(tool.input.parse(JSON.parse(JSON.stringify(args)))).toEqual(args);
    expect(new Ajv2020().validate(inputJsonSchema(tool), tool.example)).toBe(true);
  });

  it('publishes a schema that every model accepts', () => {
    const schema = inputJsonSchema(tool);
    expect(JSON.stringify(schema)).not.toMatch(/"(\$schema|\$ref|propertyNames|exclusiveMinimum|anyOf)"/);
    for (const property of Object.values(schema.properties)) {
      expect(property).toMatchObject({ type: expect.any(String), description: expect.any(String) });
      expect(property.type === 'array').toBe(property.items?.type !== undefined);
    }
  });

  it('makes a valid, clean result of the barest raw one and of an untidy one', () => {
    const isValid = new Ajv2020({ allowUnionTypes: true }).compile(outputJsonSchema(tool));
    const untidy = 'a\0\ud83c';
    const texts = [
      'title',
      'name',
      'snippet',
      'content',
      'description',
      'summary',
      'location',
      'date',
      'published_at',
    ];
    const row = {
      ...Object.fromEntries(texts.map((field) => [field, untidy])),
      url: 'https://example.org/',
      score: NaN,
    };
    for (const [rows, text, rest] of [
      [[{}], '', {}],
      [[row], untidy, { ...row, company: row, person: row, profile: row, data: row, output: row }],
    ]) {
      const lists = [
        'results',
        'links',
        'citations',
        'companies',
        'articles',
        'jobs',
        'people',
        'pages',
        'images',
        'timeline',
      ];
      const raw = {
        ...rest,
        ...Object.fromEntries(lists.map((list) => [list, rows])),
        answer: text,
        report: text,
        translated_text: text,
        full_text: text,
      };
      const json = JSON.stringify(normalize(tool, raw));
      expect(isValid(JSON.parse(json)) || isValid.errors).toBe(true);
      expect(json).not.toMatch(/\\u(0000|d83c)/);
    }
  });
});

describe('arguments', () => {
  it('takes blank text and empty lists as unset', () => {
    const args = catalog.webSearch.input.parse({
      query: ' q ',
      include_domains: [''],
      exclude_domains: ['A.com', 'a.com/b'],
    });
    expect(args).toMatchObject({ query: 'q', include_domains: undefined, exclude_domains: ['a.com'] });
    expect(catalog.companyEnrich.input.parse({ domain: '', name: 'Example' })).toEqual({ name: 'Example' });
    expect(catalog.translate.input.parse({ text: ' a ', target: 'German', source: 'auto' })).toEqual({
      text: ' a ',
      target: 'de',
    });
  });

  it('names what is missing when one of several is needed', () => {
    expect(problemOf(catalog.companyJobs, { name: ' ' })).toMatchObject({
      path: ['domain'],
      message: 'Give at least one of: domain, name.',
    });
  });

  it('refuses a schema that is too deep or too long', () => {
    const deep = Array.from({ length: 100_000 }).reduce((inner) => ({ items: inner }), {});
    const problem = (schema) => problemOf(catalog.webExtract, { url: 'example.com', schema }).message;
    expect(problem(deep)).toMatch(/32 levels/);
    expect(problem({ description: 'a'.repeat(50_000) })).toMatch(/50000 characters/);
  });

  it('writes tickers in capitals, and coins as they were given', () => {
    const symbolOf = (asset_type, symbol) => catalog.financialData.input.parse({ asset_type, symbol }).symbol;
    expect([symbolOf('stock', '$brk.b'), symbolOf('crypto', 'Bitcoin Cash')]).toEqual([
      'BRK.B',
      'bitcoin-cash',
    ]);
  });
});

describe('results', () => {
  it('holds to domain filters, whatever the provider sent', () => {
    const urls = [
      'https://notexample.org/',
      'ftp://example.org/',
      'https://ads.example.org./',
      'https://example.org@example.com/',
      'https://Docs.Example.org/a',
      'https://example.org/',
      'https://example.org/',
      'https://example.org/b',
      'https://example.org/c',
    ];
    const args = { include_domains: ['example.org'], exclude_domains: ['ads.example.org'] };
    const { results } = normalize(catalog.webSearch, { results: urls.map((url) => ({ url })) }, args);
    expect(results.map(({ url }) => url)).toEqual([
      'https://Docs.Example.org/a',
      'https://example.org/',
      'https://example.org/b',
    ]);
  });

  it('gives content only when asked, cut between characters', () => {
    const raw = { results: [{ url: 'https://example.org/', content: '🌊'.repeat(2000) }] };
    expect(normalize(catalog.webSearch, raw).results[0]).not.toHaveProperty('content');
    const { results, notes } = normalize(catalog.webSearch, raw, {
      include_content: true,
      max_content_chars: 1001,
    });
    expect(results[0].content).toBe('🌊'.repeat(500));
    expect(notes).toEqual([expect.stringContaining('max_content_chars')]);
  });

  it('gives the whole of a page to a caller who follows the notes', async () => {
    const page = fc.string({ unit: fc.constantFrom('a', '🌊', '\n'), maxLength: 60 });
    await fc.assert(
      fc.property(page, fc.integer({ min: 2, max: 9 }), (content, max_chars) => {
        let part = normalize(catalog.webScrape, { content }, { max_chars });
        let read = part.content;
        while (part.truncated) {
          const start_char = Number(/start_char (\d+)/.exec(part.notes[0])[1]);
          part = normalize(catalog.webScrape, { content }, { max_chars, start_char });
          read += part.content;
        }
        expect(read).toBe(content);
      }),
      { seed: 1 },
    );
  });

  it("leaves out a person's email address and phone number, and keeps years", () => {
    const person = {
      name: 'A. Example owner@example.com',
      title: 'CTO 2019-2023 +1 (555) 010-0199',
      company: 'Lab @ Example',
      email: 'owner@example.com',
    };
    expect(normalize(catalog.peopleEnrich, { person }).person).toEqual({
      name: 'A. Example',
      title: 'CTO 2019-2023',
      company: 'Lab @ Example',
      location: null,
      linkedin_url: null,
    });
  });

  it('invents no head count, and lists no company as its own lookalike', () => {
    const companies = [
      { domain: 'https://www.example.com' },
      { name: 'A', employees: '51-200' },
      { name: 'B', employees: '1,200' },
    ];
    expect(
      normalize(catalog.companySimilar, { companies }).companies.map(({ employees }) => employees),
    ).toEqual([null, 1200]);
  });

  it("cleans a provider's JSON without touching backslashes", () => {
    expect(normalize(catalog.webExtract, { data: { 'a\0': ['\\u0000', '🌊\ud83c'] } }).data).toEqual({
      a: ['\\u0000', '🌊'],
    });
  });
});
