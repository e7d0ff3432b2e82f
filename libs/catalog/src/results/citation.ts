import { z } from 'zod';
import { oneLine } from '../text/cut.js';
import { type Loose, takeLinked } from './fields.js';

const MAX_CITATIONS = 500;

export const citation = z.object({ title: z.string(), url: z.string() });

type Citation = z.infer<typeof citation>;
export type RawCitation = Loose<Citation>;

export function normalizeCitations(rawRows: RawCitation[]): Citation[] {
  return takeLinked(rawRows, MAX_CITATIONS, ({ title }, url) => ({ title: oneLine(title), url }));
}
