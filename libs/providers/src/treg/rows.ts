import type { RawCompany, RawPerson } from '@toolbooth/catalog';
import { z } from 'zod';
import { entityResult, toCompany, toPerson } from '../exa/entities.js';
import { ifValid } from '../shared/reply-fields.js';
import { joinKnown } from '../shared/web-requests.js';

// A routed list keeps the row shape of whichever provider served it, and treg adds providers every week.
// So each row is read by every known spelling of a field, and a field of an unexpected type counts as missing.

const anyRow = z.looseObject({});
const lines = ifValid(z.array(z.string()).transform((parts) => parts.join(' ')));

/** The first of these that is a text. */
function text(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === 'string' && value !== '');
}

/** The first of these that is a number, which may be written as text. */
function figure(...values: unknown[]): number | string | undefined {
  return values.find((value) => typeof value === 'number' || typeof value === 'string');
}

function linked<Row extends object>(url: string | undefined, row: Row): (Row & { url: string }) | undefined {
  return url === undefined ? undefined : { url, ...row };
}

export const hitRow = anyRow.extend({ excerpts: lines }).transform((row) =>
  linked(text(row.url, row.link), {
    title: text(row.title, row.name),
    snippet: text(row.snippet, row.excerpts, row.content, row.description),
    published_at: text(row.date, row.publish_date, row.published_date, row.publishedDate),
  }),
);

/** Firecrawl hands a PDF over as it is, in base64. */
const ENCODED_PDF = 'JVBERi0';

const markdown = z.union([z.string().min(1), z.object({ data: z.string() }).transform(({ data }) => data)]);

export const pageRow = z
  .preprocess(
    (row) => (typeof row === 'string' ? { text: row } : row),
    anyRow.extend({ metadata: ifValid(anyRow), markdown: ifValid(markdown), excerpts: lines }),
  )
  .transform((row) => {
    const content =
      row.markdown ??
      text(row.text, row.content, row.full_content, row.excerpts, row.raw_content, row.markdown_content);
    return {
      url: text(row.final_url, row.url),
      title: text(row.title, row.metadata?.title),
      content: content?.startsWith(ENCODED_PDF) ? undefined : content,
    };
  });

export const linkRow = z.union([
  z.string().transform((url) => ({ url })),
  z.object({ url: z.string(), title: ifValid(z.string().min(1)) }),
]);

const industries = z.union([z.string(), z.array(z.string()).transform((all) => all.join(', '))]);

const companyFields = anyRow
  .extend({ industries: ifValid(industries) })
  .transform((row): RawCompany => ({
    name: text(row.name, row.organization),
    domain: text(row.domain, row.website, row.website_url),
    description: text(row.description),
    industry: text(row.industry) ?? row.industries,
    employees: figure(row.employees, row.employee_count, row.company_size),
    founded_year: figure(row.founded, row.founded_year, row.yearFounded),
    location: text(row.location) ?? joinKnown([text(row.city), text(row.country)], ', '),
    linkedin_url: text(row.linkedin_url, row.url),
  }))
  .refine(({ name, domain }) => name ?? domain);

export const companyRow: z.ZodType<RawCompany> = z.union([
  z.object({ company: companyFields }).transform(({ company }) => company),
  companyFields,
  entityResult.transform(toCompany),
]);

const HANDLE = /^[\w%-]+$/;

const employer = z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)]);

const personFields = anyRow
  .extend({ company: ifValid(employer), insight: ifValid(anyRow) })
  .transform((row): RawPerson => ({
    name:
      text(row.name, row.full_name) ??
      joinKnown([text(row.first_name, row.firstname), text(row.last_name, row.lastname)], ' '),
    title: text(row.title, row.lastJobTitle, row.headline),
    company: row.company ?? text(row.lastCompanyName),
    location: text(row.location, row.address, row.insight?.location),
    linkedin_url:
      text(row.linkedin_url, row.profileUrl) ??
      text(row.linkedin)?.replace(HANDLE, 'https://www.linkedin.com/in/$&') ??
      text(row.url),
  }))
  .refine(({ name }) => name);

export const personRow: z.ZodType<RawPerson> = z.union([personFields, entityResult.transform(toPerson)]);

export const articleRow = anyRow.transform((row) =>
  linked(text(row.url), {
    title: text(row.title),
    source: text(row.publisher),
    summary: text(row.ai_summary),
    published_at: text(row.published_date),
  }),
);

export const postingRow = anyRow.extend({ job_details: ifValid(anyRow) }).transform((row) =>
  linked(text(row.final_url, row.url, row.job_details?.url), {
    title: text(row.job_title, row.title, row.job_details?.title),
    location: text(row.location),
    posted_at: text(row.date_posted),
    isOpen: text(row.closed_at) === undefined,
  }),
);
