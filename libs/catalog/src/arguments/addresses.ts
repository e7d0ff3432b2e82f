import { normalized, optionalList } from './fields.js';

export const MAX_URL_CHARS = 8192;
const MAX_FILTER_DOMAINS = 300;

const WRAPPED = /^[<"'`](.*)[>"'`]$/s;
const SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const RELATIVE_PATH = /^(?:\.|\/(?!\/))/;
const HOSTNAME = /^(?:[a-z\d_-]{1,63}\.)*[a-z\d_-]{1,63}$/;
const TOP_LEVEL_DOMAIN = /^[a-z]{2,3}$/;

function parseAddress(written: string): { url: URL; hadScheme: boolean } | undefined {
  const address = written.trim().replace(WRAPPED, '$1');
  const hadScheme = SCHEME.test(address);
  if (!hadScheme && RELATIVE_PATH.test(address)) return undefined;
  const url = URL.parse(hadScheme ? address : `https://${address}`);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') return undefined;
  // The URL parser reads a bare number, such as 2024, as an IPv4 address.
  if (url.username || url.password || (!hadScheme && url.hostname.startsWith('0.'))) return undefined;
  return { url, hadScheme };
}

/** An http(s) URL without credentials, however it was written: `example.com/pricing` is one. */
export function toWebUrl(written: string): URL | undefined {
  const address = parseAddress(written);
  // Without a scheme, a single word is a word and not a host.
  return address && (address.hadScheme || /[.:]|^localhost$/.test(address.url.host))
    ? address.url
    : undefined;
}

/** A lower-case host name from a name, a wildcard or a URL. A bare ending, such as `edu`, is one too. */
export function toDomain(written: string): string | undefined {
  const bare = written.trim().replace(/^(?:site:)?(?:https?:\/\/)?(?:\*?\.|@)?/i, '');
  const host = parseAddress(bare)?.url.hostname.replace(/\.$/, '');
  if (!host || host.length > 253 || !HOSTNAME.test(host)) return undefined;
  return host.includes('.') || TOP_LEVEL_DOMAIN.test(host) ? host : undefined;
}

/** A company is known by its domain without `www.`. */
export function toCompanyDomain(written: string): string | undefined {
  const host = toDomain(written)?.replace(/^(?:www\.)+(?=.+\.)/, '');
  return host?.includes('.') ? host : undefined;
}

export function isWithinDomain(host: string, domain: string): boolean {
  return host.endsWith(domain) && (host.length === domain.length || host.at(-domain.length - 1) === '.');
}

function toLinkedInUrl(written: string, sections: string[]): string | undefined {
  const url = toWebUrl(written);
  if (!url || !isWithinDomain(url.hostname, 'linkedin.com')) return undefined;
  const [section = '', slug] = url.pathname
    .replace(/^\/mwlite/, '')
    .split('/')
    .filter(Boolean);
  const kind = section.toLowerCase();
  return slug && sections.includes(kind) ? `https://www.linkedin.com/${kind}/${slug}` : undefined;
}

export function toLinkedInProfile(written: string): string | undefined {
  return toLinkedInUrl(written, ['in']);
}

export function toLinkedInCompany(written: string): string | undefined {
  return toLinkedInUrl(written, ['company', 'school', 'showcase']);
}

export const webUrl = normalized(
  MAX_URL_CHARS,
  (written) => toWebUrl(written)?.href,
  'Must be an http or https URL without a user name or password, such as https://example.com/pricing.',
);

const DOMAIN_PROBLEM = 'Must be a domain, such as example.com.';

export const companyDomain = normalized(MAX_URL_CHARS, toCompanyDomain, DOMAIN_PROBLEM);

const domains = optionalList(normalized(MAX_URL_CHARS, toDomain, DOMAIN_PROBLEM), MAX_FILTER_DOMAINS);

export const domainFilters = {
  include_domains: domains.describe(
    'Only return pages from these domains and their subdomains, e.g. ["arxiv.org"].',
  ),
  exclude_domains: domains.describe('Never return pages from these domains or their subdomains.'),
};

export const linkedInProfile = normalized(
  MAX_URL_CHARS,
  toLinkedInProfile,
  'Must be a LinkedIn profile URL, such as https://www.linkedin.com/in/example.',
);

export const linkedInCompany = normalized(
  MAX_URL_CHARS,
  toLinkedInCompany,
  'Must be a LinkedIn company URL, such as https://www.linkedin.com/company/example.',
);
