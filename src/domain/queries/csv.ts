import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { OpenAPIObject } from '@nestjs/swagger';
import { stringify } from 'csv-stringify/sync';
import type { Response } from 'express';
import type { Field, FieldType } from '../kinds/descriptor.js';
import { KINDS } from '../kinds/kinds.js';

/** Excel spills the rest of a longer cell into the rows below. */
export const MAX_CELL_LENGTH = 32_767;

/**
 * Text that a spreadsheet would run as a formula. A leading apostrophe is escaped too, so that removing
 * one apostrophe always gives the original text.
 */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r'])/;
const SAFE_INTEGER = /^(0|[1-9]\d{0,10})$/;
const MONTH = '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}';
const NUMBER_OR_DATE = new RegExp(
  String.raw`^(?=.*\d)[\d\s.,:/$%()-]*(e[+-]?|t|[ap]m|${MONTH})?[\d\s.,:/%-]*$|^(true|false)$`,
  'i',
);
const MAX_NUMBER_LENGTH = 320;

/** A sender's text, behind an apostrophe if a spreadsheet would run it or turn it into a value. */
export function asText(text: string): string {
  const converted =
    text.length <= MAX_NUMBER_LENGTH && !SAFE_INTEGER.test(text) && NUMBER_OR_DATE.test(text);
  const cell = converted || FORMULA.test(text) ? `'${text}` : text;
  return cell.length > MAX_CELL_LENGTH ? `${cell.slice(0, MAX_CELL_LENGTH - 1)}…` : cell;
}

/** These are written by Tangguh in a fixed form. All other types can hold a sender's text. */
const SAFE_TYPES: readonly FieldType[] = ['amount', 'signedAmount', 'time', 'flag', 'counter'];

function cellOf(value: unknown, type: FieldType): string {
  if (Array.isArray(value)) return value.join(' ');
  return SAFE_TYPES.includes(type) ? String(value ?? '') : asText(String(value ?? ''));
}

/** The columns of a file, in order, each with the type of its field. */
type Columns = Iterable<[name: string, field: Pick<Field, 'type'>]>;
type Pages = AsyncIterable<readonly object[]> | Iterable<readonly object[]>;

async function* csvOf(columns: Columns, pages: Pages): AsyncGenerator<string> {
  const fields = [...columns];
  const names = fields.map(([name]) => name);
  let first = true;
  for await (const page of pages) {
    const rows = page.map((row) =>
      fields.map(([name, { type }]) => cellOf(row[name as keyof typeof row], type)),
    );
    // Without a byte order mark, Excel does not read the file as UTF-8.
    const options = { record_delimiter: 'windows', quoted_match: /[\r\n;\t]/, bom: first } as const;
    yield stringify(first ? [names, ...rows] : rows, options);
    first = false;
  }
}

/** An error on the first page is an ordinary error answer. A later one cuts the connection. */
export async function sendCsv(
  response: Response,
  name: string,
  columns: Columns,
  pages: Pages,
): Promise<void> {
  const csv = csvOf(columns, pages);
  const { value: start } = await csv.next();
  response.attachment(`${name}.csv`).write(start);
  try {
    await pipeline(Readable.from(csv, { objectMode: false }), response);
  } catch (error) {
    const readerLeft = (error as NodeJS.ErrnoException).code === 'ERR_STREAM_PREMATURE_CLOSE';
    if (!readerLeft) throw error;
  }
}

/** Adds `text/csv` to what the reference says that each list answers. */
export function describeCsv({ paths }: OpenAPIObject): void {
  for (const list of [...KINDS.map((kind) => `${kind}s`), 'movements', 'totals']) {
    const answer = paths[`/v1/${list}`]?.get?.responses[200];
    const csv = { 'text/csv': { schema: { type: 'string' } } };
    if (answer && 'content' in answer) Object.assign(answer.content ?? {}, csv);
  }
}
