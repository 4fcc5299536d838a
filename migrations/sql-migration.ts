import type { MigrationInterface, QueryRunner } from 'typeorm';

/** A migration in SQL. There is no way down: the log is never dropped. */
export function sqlMigration(
  number: number,
  label: string,
  sql: string,
): new () => MigrationInterface {
  return class implements MigrationInterface {
    // TypeORM orders migrations by the last 13 digits of their names.
    readonly name = `${label}_${String(number).padStart(13, '0')}`;

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(sql);
    }

    down(): Promise<void> {
      return Promise.reject(new Error('migrations cannot be reverted; restore a backup'));
    }
  };
}

/** Has `tangguh.counts` follow a table's rows per `status`. */
export function countStatuses(table: string): string {
  const trigger = (operation: string, referencing: string): string =>
    `CREATE TRIGGER count_${operation} AFTER ${operation} ON tangguh.${table} REFERENCING ${referencing}
     FOR EACH STATEMENT EXECUTE FUNCTION tangguh.count_statuses();`;
  return `${trigger('insert', 'NEW TABLE AS added')}
    ${trigger('update', 'NEW TABLE AS added OLD TABLE AS removed')}
    ${trigger('delete', 'OLD TABLE AS removed')}
    CREATE TRIGGER count_truncate AFTER TRUNCATE ON tangguh.${table}
    FOR EACH STATEMENT EXECUTE FUNCTION tangguh.count_statuses();`;
}

/** Keeps a column in its row and compresses it with lz4, on a server that was built with it. */
export function compress(table: string, column: string): string {
  return `ALTER TABLE tangguh.${table} ALTER ${column} SET STORAGE MAIN;
    DO $$ BEGIN
      ALTER TABLE tangguh.${table} ALTER ${column} SET COMPRESSION lz4;
    EXCEPTION WHEN feature_not_supported THEN NULL;
    END $$;`;
}

/** For a small table whose rows come and go. Truncating it would lock out its writers. */
export const CHURNING = `WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000,
  autovacuum_vacuum_cost_delay = 0, vacuum_truncate = false)`;

/** Adds columns of its table to the end of a view, or of each part of a `UNION`. Its grants stay. */
export function addToView(view: string, columns: string): string {
  return `DO $$ BEGIN
      EXECUTE 'CREATE OR REPLACE VIEW tangguh.${view} AS '
        || regexp_replace(pg_get_viewdef('tangguh.${view}'), '[[:space:]]+FROM ', ', ${columns} FROM ', 'g');
    END $$;`;
}
