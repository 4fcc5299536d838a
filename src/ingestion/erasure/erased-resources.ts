import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { keyText, type ResourceKey } from '../../domain/kinds/resource.js';
import { Database } from '../../platform/database/database.js';
import { Sql } from '../../platform/database/sql.js';
import { ErasedResourceEntity } from '../entities.js';

/** Tells which resources were erased, so that no import or lookup brings their data back. */
@Injectable()
export class ErasedResources {
  constructor(private readonly database: Database) {}

  /** Leaves out the items that are about an erased resource. Pass `sql` if you hold a connection. */
  async leaveOut<Item>(
    items: readonly Item[],
    keyOf: (item: Item) => ResourceKey | undefined,
    sql?: Sql,
  ): Promise<Item[]> {
    if (items.length === 0) return [];
    const ids = items.flatMap((item) => keyOf(item)?.id ?? []);
    const find = (held: Sql): Promise<ResourceKey[]> =>
      held.repository(ErasedResourceEntity).findBy({ id: Any(ids) });
    const erased = new Set((await (sql ? find(sql) : this.database.connection(find))).map(keyText));
    return items.filter((item) => {
      const key = keyOf(item);
      return !key || !erased.has(keyText(key));
    });
  }
}
