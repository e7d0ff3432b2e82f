import { pipeline, Readable } from 'node:stream';
import { formatUsd, type Page, stringifyWithUsd } from '@toolbooth/contracts';
import { stringify } from 'csv-stringify';

/** A number stays a number, even a negative one. Any text that a spreadsheet would run gets a quote in front. */
const asNumber = (value: string): { value: string; escape_formulas: false } => ({
  value,
  escape_formulas: false,
});

/** Every page of a list as CSV, read only as fast as the caller takes it. A failed page cuts the stream. */
export function streamCsv(
  columns: string[],
  first: Page<unknown>,
  readPage: (cursor: string) => Promise<Page<unknown>>,
): Readable {
  async function* rows(): AsyncGenerator {
    let page = first;
    yield* page.items;
    while (page.nextCursor !== null) {
      page = await readPage(page.nextCursor);
      yield* page.items;
    }
  }
  const csv = stringify({
    header: true,
    columns,
    record_delimiter: 'windows',
    quoted_match: /[\r\n;\t]/,
    escape_formulas: true,
    cast: {
      bigint: (amount) => asNumber(formatUsd(amount)),
      number: (number) => asNumber(String(number)),
      boolean: String,
      object: stringifyWithUsd,
    },
  });
  return pipeline(Readable.from(rows()), csv, () => undefined);
}
