import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LOCKS } from '../../platform/database/advisory-locks.js';
import { Clock } from '../../platform/scheduling/clock.js';
import { Database } from '../../platform/database/database.js';
import type { Sql } from '../../platform/database/sql.js';
import { chunksOf } from '../../platform/values/chunks.js';
import { ErasureScope, type ErasureTarget, type ScopeEntry } from './erasure-scope.js';
import { addToScope, type ErasureMatch, findErasures, readScope } from './sql/scopes.js';

const MAX_KEYS = 1000;

const FIND = `SELECT id, tag_key IS NOT NULL AS unfinished FROM tangguh.erasures
  WHERE (subject, field) = ($1, $2)`;
const BEGIN = `INSERT INTO tangguh.erasures AS e (subject, field, tag_key) VALUES ($1, $2, $3)
  ON CONFLICT (subject, field) DO UPDATE SET tag_key = coalesce(e.tag_key, excluded.tag_key)
  RETURNING id, tag_key AS "tagKey"`;
const ADVANCE = `UPDATE tangguh.erasures
  SET until_seq = nextval('tangguh.events_seq_seq'), until_time = $2, tag_key = coalesce(tag_key, $3)
  WHERE id = $1 RETURNING until_seq`;
const FINISH = 'UPDATE tangguh.erasures SET tag_key = NULL WHERE id = $1 AND until_seq = $2';

/** An erasure that is under way. */
export interface Erasure {
  id: number;
  /** For `stripFacts`. One that is repeated after it was cut off has the same key. */
  tagKey: Buffer;
}

/** An erasure that was made, with a part of its scope. */
export interface PastErasure extends Pick<ErasureMatch, 'erasure' | 'until_seq' | 'until_time'> {
  scope: ErasureScope;
}

/** Remembers what each erasure covers, for its own repetition and for the work that it overtook. */
@Injectable()
export class ErasureRepository {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** What earlier erasures of a target have come upon, and whether the last of them was cut off. */
  async earlier({
    field,
    id,
  }: ErasureTarget): Promise<{ entries: ScopeEntry[]; unfinished: boolean }> {
    const [row] = await this.database.query<{ id: number; unfinished: boolean }>(FIND, [id, field]);
    const entries: ScopeEntry[] = [];
    while (row) {
      const { id: after = '', kind = '', source = '' } = entries.at(-1) ?? {};
      const page = await this.database.call(readScope, row.id, after, kind, source);
      if (page.length === 0) break;
      entries.push(...page);
    }
    return { entries, unfinished: row?.unfinished ?? false };
  }

  async begin({ field, id }: ErasureTarget): Promise<Erasure> {
    const [erasure] = await this.database.transaction((sql) =>
      sql.query<Erasure>(BEGIN, [id, field, randomBytes(32)]),
    );
    return erasure as Erasure;
  }

  async addToScope(sql: Sql, erasure: number, entries: readonly ScopeEntry[]): Promise<void> {
    if (entries.length > 0) await sql.call(addToScope, erasure, JSON.stringify(entries));
  }

  /**
   * Adds to an erasure's scope, and has it cover all until now. Gives that place in the log. What
   * `GuardedLog` stores is either committed before that place, or checked against this scope.
   */
  async advance({ id, tagKey }: Erasure, entries: readonly ScopeEntry[]): Promise<string> {
    for (const chunk of chunksOf(entries, MAX_KEYS)) {
      await this.database.transaction((sql) => this.addToScope(sql, id, chunk));
    }
    const [row] = await this.database.transaction(async (sql) => {
      await sql.query(`SELECT pg_advisory_xact_lock(${LOCKS.erasure}, 0)`);
      const now = new Date(this.clock.now());
      return sql.query<{ until_seq: string }>(ADVANCE, [id, now, tagKey]);
    });
    return row?.until_seq ?? '0';
  }

  /** Forgets the key, unless another erasure of the same target has advanced further and still needs it. */
  async finish({ id }: Erasure, untilSeq: string): Promise<void> {
    await this.database.transaction((sql) => sql.query(FINISH, [id, untilSeq]));
  }

  /** Keeps erasures from advancing until the transaction ends. Returns whether there has ever been one. */
  async holdBack(sql: Sql): Promise<boolean> {
    await sql.query(`SELECT pg_advisory_xact_lock_shared(${LOCKS.erasure}, 0)`);
    const any =
      'SELECT FROM tangguh.erasures UNION ALL SELECT FROM tangguh.erased_resources LIMIT 1';
    return (await sql.query(any)).length > 0;
  }

  /** The erasures that know of any of `ids`, each with that part of its scope. */
  async knowing(sql: Sql, ids: ReadonlySet<string>): Promise<PastErasure[]> {
    const erasures = new Map<number, PastErasure>();
    for (const chunk of chunksOf([...ids], MAX_KEYS)) {
      for (const { field, subject, entry, ...row } of await sql.call(findErasures, chunk)) {
        const { scope } = erasures.getOrInsertComputed(row.erasure, () => ({
          ...row,
          scope: new ErasureScope({ field, id: subject }),
        }));
        if (entry) scope.add(entry, entry.reach);
      }
    }
    return [...erasures.values()];
  }
}
