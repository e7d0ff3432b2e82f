import type { RawCompany } from '@toolbooth/catalog';
import type { NanoUsd } from '@toolbooth/contracts';
import { type FailureKind, ProviderFailure } from '../core/provider-failure.js';
import type { Note } from './web-requests.js';

const LINKEDIN_PAGE = /^https?:\/\/(?:[a-z]+\.)?linkedin\.com\//i;
const OTHER_PROFILE_PAGE =
  /^https?:\/\/(?:[a-z]+\.)?(?:crunchbase\.com|pitchbook\.com|tracxn\.com|wikipedia\.org|exa\.ai)\/[^?#]/i;

/** Only the site's own 404 or 410 ends a call. After anything else, another provider may still read the page. */
export function pageFailure(siteStatus?: number | null, costNanoUsd?: NanoUsd): ProviderFailure {
  if (siteStatus === 404 || siteStatus === 410)
    return new ProviderFailure('target_missing', `The page does not exist (HTTP ${siteStatus}).`, {
      costNanoUsd,
    });
  const message = siteStatus
    ? `The site answered it with HTTP ${siteStatus}.`
    : 'It could not read the page.';
  return new ProviderFailure('target_unreadable', message, { costNanoUsd });
}

export function emptyAnswer(costNanoUsd?: NanoUsd): ProviderFailure {
  return new ProviderFailure('request_refused', 'It gave no answer to the question.', { costNanoUsd });
}

/** Gives back the failure for a request answered with one of these statuses, and throws any other. */
export function onStatus(...statuses: number[]): (error: unknown) => ProviderFailure {
  return (error) => {
    if (error instanceof ProviderFailure && statuses.includes(error.details.httpStatus ?? 0)) return error;
    throw error;
  };
}

/** Gives nothing for a failure of this kind, and throws any other. */
export function ignoreKind(kind: FailureKind): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ProviderFailure && error.kind === kind)) throw error;
  };
}

/** For a follow-up request whose failure should not waste what was already paid for. */
export function ignoreFailure(error: unknown): undefined {
  if (!(error instanceof ProviderFailure)) throw error;
  return undefined;
}

/** A search result's URL is the company's own site, or else a page about it. */
export function companyAddress(url: string): Pick<RawCompany, 'domain' | 'linkedin_url'> {
  if (LINKEDIN_PAGE.test(url)) return { linkedin_url: url };
  return OTHER_PROFILE_PAGE.test(url) ? {} : { domain: url };
}

export function noteUnreadPages(hits: { content?: string | null }[], note: Note): void {
  const unread = hits.filter(({ content }) => !content).length;
  if (unread > 0) note(`The content of ${unread} of the results could not be read.`);
}

export function noteEmptyCrawl(pages: unknown[], note: Note): void {
  if (pages.length === 0) note('No page could be read. Check the URL, include_paths and exclude_paths.');
}

/** For a later request of one attempt: its failure carries what the earlier ones cost. */
export function afterSpending(spentNanoUsd: NanoUsd): (error: unknown) => never {
  return (error) => {
    if (error instanceof ProviderFailure)
      error.details.costNanoUsd = (error.details.costNanoUsd ?? 0n) + spentNanoUsd;
    throw error;
  };
}
