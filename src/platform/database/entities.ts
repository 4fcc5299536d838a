import { type ColumnType, EntitySchema, type EntitySchemaColumnOptions } from 'typeorm';

/** All that have been defined, for the data source. */
export const ENTITIES: EntitySchema[] = [];

/** Tells TypeORM of a table or view that the migrations made, from its columns' SQL types. */
export function entity<Row>(
  table: string,
  key: readonly string[],
  types: Readonly<Record<string, string>>,
): EntitySchema<Row> {
  const columns = Object.entries(types).map(([name, type]): [string, EntitySchemaColumnOptions] => [
    name,
    {
      type: type.replace('[]', '') as ColumnType,
      array: type.endsWith('[]'),
      primary: key.includes(name),
    },
  ]);
  const schema = new EntitySchema({ name: table, columns: Object.fromEntries(columns) });
  ENTITIES.push(schema);
  return schema as EntitySchema<Row>;
}
