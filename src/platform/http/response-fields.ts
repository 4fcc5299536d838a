import type { Type } from '@nestjs/common';
import { ApiProperty } from '@nestjs/swagger';
import type { Schema } from './schemas.js';

export const REQUIRED = { required: true };
export const OPTIONAL = { required: false };
export const NULLABLE = { nullable: true };

/** Documents a member of a response DTO: a value, another DTO, or a list of DTOs. */
export function ResponseField(
  type: Schema | Type | [Type],
  description: string,
  { required = true, nullable = false } = {},
): PropertyDecorator {
  const schema = typeof type === 'function' || Array.isArray(type) ? { type } : type;
  // OpenAPI lets `null` through an enumeration only if it is listed.
  const words = nullable && 'enum' in schema ? { enum: [...(schema.enum as string[]), null] } : {};
  // A reference to another DTO has no `type`, and so may not have even a false `nullable`.
  const options = { description, required, nullable: nullable || undefined };
  // An object's `required` lists its own members, so Nest has another word for the object itself.
  const members = 'required' in schema ? { required: schema.required, selfRequired: required } : {};
  return ApiProperty({ ...schema, ...words, ...options, ...members } as Schema);
}

/** Names a class that a function has made, since OpenAPI lists classes by name. */
export function named<Class extends Type>(name: string, made: Class): Class {
  return Object.defineProperty(made, 'name', { value: name });
}
