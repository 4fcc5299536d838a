import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Database } from '../database/database.js';
import { type Page, type PageQuery, readPage, selectColumns } from '../http/page.js';
import type { Instant } from '../values/instant.js';
import { Refusal } from '../values/refusal.js';
import { excerpt } from '../values/text.js';
import { KeyEntity } from './entities.js';
import type { ApiKey } from './key.dto.js';
import type { Key } from './roles.js';

/** Each replica keeps them all in memory. */
const MAX_KEYS = 1000;

@Injectable()
export class KeyRepository {
  constructor(private readonly database: Database) {}

  create(key: Omit<KeyEntity, 'seq'>): Promise<void> {
    return this.database.transaction(async (sql) => {
      const keys = sql.repository(KeyEntity);
      if ((await keys.count()) >= MAX_KEYS)
        throw new Refusal('conflict', `there are ${MAX_KEYS} keys; delete one first`);
      await keys.insert(key);
    });
  }

  list(page: PageQuery): Promise<Page<ApiKey>> {
    return this.database.withRepository(KeyEntity, (keys) => {
      const query = keys.createQueryBuilder('k').select([]);
      selectColumns(query, 'k', ['id', 'name', 'role', 'created_at', 'last_used_at']);
      return readPage<ApiKey>(query, { seq: 'k.seq' }, page);
    });
  }

  async byHash(): Promise<Map<string, Key>> {
    const rows = await this.database.withRepository(KeyEntity, (keys) => keys.find());
    return new Map(rows.map(({ token_hash, id, name, role }) => [token_hash, { id, name, role }]));
  }

  async markUsed(ids: string[], last_used_at: Instant): Promise<void> {
    await this.database.withRepository(KeyEntity, (keys) =>
      keys.update({ id: In(ids) }, { last_used_at }),
    );
  }

  async delete(id: string): Promise<void> {
    const { affected } = await this.database.transaction((sql) =>
      sql.repository(KeyEntity).delete({ id }),
    );
    if (!affected) throw new Refusal('not_found', `there is no key ${excerpt(id)}`);
  }
}
