import { IsInt, Max } from 'class-validator';
import { duration } from '../../../platform/config/formats.js';
import { RequestField } from '../../../platform/http/request-fields.js';
import { TEXT } from '../../../platform/http/schemas.js';
import { textOf } from '../../../platform/values/json.js';

const MAX_WAIT_MS = 60_000;

/** A time such as `30s`, which it gives in milliseconds. */
export function WaitField(description: string): PropertyDecorator {
  const expected = 'a time such as 30s, of at most 60s';
  return RequestField(
    `${description}: ${expected}`,
    {},
    {
      schema: { ...TEXT, example: '30s' },
      expected,
      normalize: (value) => duration.read(textOf(value)?.trim() ?? ''),
      validators: (options) => [IsInt(options), Max(MAX_WAIT_MS, options)],
    },
  );
}
