import { applyDecorators, type Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import { ValidateBy } from 'class-validator';
import type { Json } from '../values/json.js';
import type { ValueType } from './schemas.js';

const INPUT_TYPE = Symbol('input type');

/** A member of a query or a request body: documents it, checks it and converts it. */
export function Input(
  type: ValueType,
  description: string,
  { required = false, nullable = false } = {},
): PropertyDecorator {
  const validator = {
    validate: (value: Json | undefined): boolean =>
      value === undefined ? !required : value === null ? nullable : type.read(value) !== undefined,
    defaultMessage: (found?: { value: unknown }): string =>
      found?.value === undefined ? '$property is required' : `$property must be ${type.expected}`,
  };
  return applyDecorators(
    Reflect.metadata(INPUT_TYPE, type),
    ValidateBy({ name: 'input', validator }),
    ApiProperty({ ...type.schema, description, required, nullable } as ApiPropertyOptions),
  );
}

export function inputTypeOf(shape: Type, member: string): ValueType | undefined {
  return Reflect.getMetadata(INPUT_TYPE, shape.prototype as object, member) as
    ValueType | undefined;
}

/** A member of an answer: a value, another shape, or a list of one. */
export function ResponseField(
  type: Pick<ValueType, 'schema'> | Type | [Type],
  description: string,
  { required = true, nullable = false } = {},
): PropertyDecorator {
  const schema = 'schema' in type ? type.schema : { type };
  // OpenAPI lets `null` through an enumeration only if it is listed.
  const words = nullable && 'enum' in schema ? { enum: [...(schema.enum as string[]), null] } : {};
  return ApiProperty({
    ...schema,
    ...words,
    description,
    required,
    nullable,
  } as ApiPropertyOptions);
}

export const REQUIRED = { required: true };
export const OPTIONAL = { required: false };
export const NULLABLE = { nullable: true };

/** Gives a class that a function made the name under which it is documented. */
export function named<Class extends Type>(name: string, shape: Class): Class {
  return Object.defineProperty(shape, 'name', { value: name });
}
