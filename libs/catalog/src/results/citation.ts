import { z } from 'zod';
import { oneLine } from '../text/cut.js';
import { type Loose, takeLinked } from './fields.js';

const MAX_CITATIONS = 500;

export const citation = z.object({ title: z.string(), url: z.string() });

export type Citation = z.infer<typeof citation>;
export type CitationDraft = Loose<Citation>;

export function finishCitations(drafts: CitationDraft[]): Citation[] {
  return takeLinked(drafts, MAX_CITATIONS, ({ title }, url) => ({ title: oneLine(title), url }));
}
