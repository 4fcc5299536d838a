import type { Type } from '@nestjs/common';
import type { EntitySchema } from 'typeorm';
import type { SqlFunction } from './sql-function.js';

/** What a module needs the database to know of, before Nest starts. */
export interface DatabaseObjects {
  readonly entities: readonly (Type | EntitySchema)[];
  readonly functions: readonly SqlFunction[];
}
