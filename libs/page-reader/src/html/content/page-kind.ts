import type { Metadata } from '../metadata.js';
import type { StructuredData } from '../structured-data.js';
import type { Outline } from './outline.js';

export const pageKinds = ['article', 'discussion', 'product', 'listing', 'documentation'] as const;
type PageKind = (typeof pageKinds)[number];

export interface PageFacts {
  url: URL;
  metadata: Metadata;
  data: StructuredData;
  outline: Outline;
}

/** How each kind gives itself away: by its schema.org types, by its Open Graph type, and by its address. */
const SIGNS: Record<PageKind, { type: RegExp; openGraph?: RegExp; address: RegExp }> = {
  article: {
    type: /Article$|BlogPosting|Recipe/,
    openGraph: /article/,
    address: /\b(?:blogs?|news|articles?|posts?|20\d\d)\/./,
  },
  discussion: {
    type: /DiscussionForumPosting|QAPage|SocialMediaPosting/,
    address:
      /\b(?:forums?|community|discuss(?:ions?)?|(?:show|view)?(?:threads?|topic)|questions|comments|issues|t)\b[./]/,
  },
  product: {
    type: /^Product(?:Group)?$/,
    openGraph: /product(?!\.group)/,
    address: /\/(?:products?|p|dp|item)\/./,
  },
  listing: {
    type: /CollectionPage|ItemList|SearchResultsPage|OfferCatalog/,
    openGraph: /product\.group/,
    address: /\/(?:collections?|categor(?:y|ies)|c|shop|tags?|search)\b|\/(?:blog|news)\/?$/,
  },
  documentation: {
    type: /TechArticle|APIReference/,
    address: /\b(?:docs?|documentation|reference|manual|wiki|api|developers?|tutorials?)\b/,
  },
};

/** For each kind, how many of its signs the page shows. A page can look like several kinds, or like none. */
export function signsOfKinds({ url, metadata, data }: PageFacts): Record<PageKind, number> {
  const count = (kind: PageKind): number => {
    const { type, openGraph, address } = SIGNS[kind];
    return (
      Number(data.types.values().some((name) => type.test(name))) +
      Number(openGraph?.test(metadata.tags.get('og:type') ?? '') ?? false) +
      Number(address.test(url.host + url.pathname))
    );
  };
  return Object.fromEntries(pageKinds.map((kind) => [kind, count(kind)])) as Record<PageKind, number>;
}
