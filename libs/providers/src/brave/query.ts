import { FILTERED_AFTERWARDS } from '../shared/keyword-search.js';

const MAX_CHARS = 400;
const MAX_WORDS = 50;

function fits(query: string): boolean {
  return query.length <= MAX_CHARS && query.split(/\s+/).length <= MAX_WORDS;
}

function shorten(query: string): string {
  const words = query.slice(0, MAX_CHARS + 1).split(/\s+/);
  // The last word may be cut short. Text with no spaces, such as Japanese, is cut between characters.
  if (query.length > MAX_CHARS && words.length > 1) words.pop();
  return words
    .slice(0, MAX_WORDS)
    .join(' ')
    .slice(0, MAX_CHARS)
    .replace(/\p{Surrogate}$/u, '');
}

/** A query within Brave's limits. Operators give way to the caller's words, since results are filtered anyway. */
export function fitQuery(operators: string[], query: string, note: (text: string) => void): string {
  const whole = [...operators, query].join(' ');
  if (fits(whole)) return whole;
  if (operators.length > 0) note(FILTERED_AFTERWARDS);
  if (fits(query)) return query;
  note(`The query was shortened to ${MAX_WORDS} words and ${MAX_CHARS} characters, this provider's limits.`);
  return shorten(query);
}
