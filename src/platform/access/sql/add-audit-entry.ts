import { sqlFunction, SYNCHRONOUS_COMMIT } from '../../database/sql-function.js';

const COLUMNS = 'at, event_seq, key, key_id, action, target, note, request_id';

export const addAuditEntry = sqlFunction<[entry: string], { entry_seq: string }>(
  'add_audit_entry',
  {
    args: 'entry jsonb, OUT entry_seq bigint',
    returns: 'bigint',
    body: `BEGIN
    PERFORM ${SYNCHRONOUS_COMMIT};
    INSERT INTO tangguh.audit (${COLUMNS})
    SELECT ${COLUMNS} FROM jsonb_populate_record(NULL::tangguh.audit, entry) RETURNING seq INTO entry_seq;
  END`,
  },
);
