const ISO_WITHOUT_ZONE = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)$/;
const ISO_DAY = /^\d{4}-\d\d-\d\d/;
const MONTH_NAME = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i;
const DAY_AND_YEAR = /\b\d\d?\b.*\b\d{4}\b/;
const ZONE = /(?:GMT|UTC?|[ECMP][SD]T|[+-]\d\d:?\d\d)$/;
const LATEST_EPOCH_SECONDS = 1e11;

/** A provider's date in ISO 8601, or nothing if it names no day. One without a zone is taken as UTC. */
export function isoDate(written: string | number | null | undefined): string | undefined {
  if (!written) return undefined;
  const date = new Date(typeof written === 'number' ? toMilliseconds(written) : parse(written.trim()));
  const year = date.getUTCFullYear();
  // Several providers write the year 1 for an unknown date.
  return year >= 1000 && year <= 9999 ? date.toISOString() : undefined;
}

function toMilliseconds(epoch: number): number {
  return epoch < LATEST_EPOCH_SECONDS ? epoch * 1000 : epoch;
}

// `Date.parse` alone reads "Page 1" as a day in 2001, and a time without a zone as local.
function parse(text: string): number {
  if (text.length > 64 || text.startsWith('0001')) return NaN;
  if (ISO_DAY.test(text)) return Date.parse(text.replace(ISO_WITHOUT_ZONE, '$1T$2Z'));
  if (!MONTH_NAME.test(text) || !DAY_AND_YEAR.test(text)) return NaN;
  return Date.parse(ZONE.test(text) ? text : `${text} UTC`);
}
