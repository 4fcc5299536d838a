import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { expect, onTestFinished, test } from 'vitest';
import { describeOnServer, freshDatabase, hasServer, temporaryFolder } from './support/database.ts';
import { queryOnce } from './support/postgres.ts';
import { tangguh } from './support/process.ts';

const SCHEMA = readFileSync(new URL('../schema.sql', import.meta.url), 'utf8');

// One line for each thing in the schema. It shares no code with scripts/write-schema.ts, so that it
// also notices what that script cannot write yet. Compression is left out, as in schema.sql.
const CATALOG = `
  WITH relation AS (SELECT * FROM pg_class WHERE relnamespace = 'tangguh'::regnamespace)
  SELECT concat_ws(' ', 'relation', relname, relkind, relpersistence, reloptions, relacl,
    relrowsecurity, pg_get_viewdef(oid), pg_get_indexdef(oid)) AS line FROM relation
  UNION ALL
  SELECT concat_ws(' ', 'column', relname, rank() OVER (PARTITION BY relname ORDER BY attnum),
    attname, format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull, attstorage,
    attidentity, attgenerated, attstattarget, pg_get_expr(adbin, adrelid))
  FROM relation JOIN pg_attribute ON attrelid = relation.oid AND attnum > 0 AND NOT attisdropped
  LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum) WHERE relkind <> 'i'
  UNION ALL
  SELECT concat_ws(' ', 'constraint', relname, conname, pg_get_constraintdef(c.oid))
  FROM relation JOIN pg_constraint c ON conrelid = relation.oid WHERE contype <> 'n'
  UNION ALL
  SELECT concat_ws(' ', pg_get_triggerdef(t.oid), tgenabled)
  FROM relation JOIN pg_trigger t ON tgrelid = relation.oid WHERE NOT tgisinternal
  UNION ALL
  SELECT concat_ws(' ', 'sequence', relname, seqtypid::regtype, seqstart, seqincrement, seqcache)
  FROM relation JOIN pg_sequence ON seqrelid = relation.oid
  UNION ALL
  SELECT concat_ws(' ', pg_get_functiondef(oid), proacl) FROM pg_proc
  WHERE pronamespace = 'tangguh'::regnamespace AND proname !~ '_[0-9a-f]{8}$'
  UNION ALL
  SELECT concat_ws(' ', 'type', typname, typtype) FROM pg_type
  WHERE typnamespace = 'tangguh'::regnamespace AND typelem = 0
  UNION ALL
  SELECT 'statistics ' || stxname FROM pg_statistic_ext WHERE stxnamespace = 'tangguh'::regnamespace
  ORDER BY 1`;

const ADVICE = 'schema.sql differs from the migrations: run `npm run schema`';

async function migrate(database: Record<string, string>): Promise<void> {
  expect(await tangguh(['migrate'], database)).toMatchObject({ code: 0 });
}

// Each PostgreSQL version spells definitions in its own way, so one version describes both sides.
describeOnServer('schema.sql on a server', () => {
  test('it makes the same schema as the migrations', async () => {
    const migrated = await freshDatabase();
    await migrate(migrated);
    const loaded = await freshDatabase();
    await queryOnce(loaded.DATABASE_URL!, SCHEMA);

    const expected = await queryOnce(migrated.DATABASE_URL!, CATALOG);
    expect(await queryOnce(loaded.DATABASE_URL!, CATALOG), ADVICE).toEqual(expected);
  });
});

// This one is slow, and only stands in for the test above.
test.skipIf(hasServer)('schema.sql makes the same schema in the embedded database', async () => {
  const folder = temporaryFolder();
  await migrate({ DATA_DIR: folder });
  const database = await PGlite.create(join(folder, 'postgres'));
  onTestFinished(() => database.close());

  const expected = await database.query(CATALOG);
  await database.exec(`DROP SCHEMA tangguh CASCADE; ${SCHEMA}`);
  expect((await database.query(CATALOG)).rows, ADVICE).toEqual(expected.rows);
});
