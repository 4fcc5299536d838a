import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { validateSync } from 'class-validator';
import { isObject, type Json, parseJson } from '../values/json.js';
import { Refusal } from '../values/refusal.js';
import { excerpt, storedId } from '../values/text.js';
import { inputTypeOf } from './response-fields.js';

/** Turns a query or a JSON body into its class of `@Input` members. A `Buffer` body stays as it is. */
export class InputPipe implements PipeTransform {
  transform(value: unknown, { type, metatype, data }: ArgumentMetadata): unknown {
    if (type === 'param') {
      return data === 'source' ? storedId(String(value)).toLowerCase() : storedId(String(value));
    }
    if (!metatype || type === 'custom' || metatype === (Buffer as unknown)) return value;
    if (type === 'query') return readInput(metatype, value as Json, 'invalid_parameter');
    const body = value as Buffer | undefined;
    return readInput(metatype, body?.length ? parseJson(body) : {}, 'schema_error');
  }
}

function readInput(
  shape: Type<object>,
  given: Json,
  reason: 'invalid_parameter' | 'schema_error',
): object {
  if (!isObject(given)) throw new Refusal(reason, 'the body must be a JSON object');
  const unknown = Object.keys(given).find((name) => !inputTypeOf(shape, name));
  if (unknown !== undefined) throw new Refusal(reason, `${excerpt(unknown, 60)} is not known here`);

  const input = Object.assign(new shape(), given);
  const problems = validateSync(input, { forbidUnknownValues: false }).flatMap((error) =>
    Object.values(error.constraints ?? {}),
  );
  if (problems.length > 0) throw new Refusal(reason, problems.join('; '));
  for (const [name, value] of Object.entries(given)) {
    if (value != null) input[name] = inputTypeOf(shape, name)?.read(value) as Json;
  }
  return input;
}
