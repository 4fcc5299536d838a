// SQL that makes special cases out of the real rows of format 1. Run it before the migration.

/** Makes the events of a resource look like those of a type that format 1 did not read. */
export const asIgnored = (id: string) => `
  UPDATE tangguh.outcomes SET status = 'ignored', reason = 'unknown_type', details = 'it is of no use',
    kind = NULL, resource_id = NULL, order_id = NULL, facts = NULL, changes = NULL, order_changes = NULL
  WHERE resource_id = '${id}';
  DELETE FROM tangguh.resources WHERE id = '${id}';`;

export const pruneBodies = (condition: string) =>
  `UPDATE tangguh.events SET body = NULL WHERE ${condition};`;

/** Gives an order another id in all that was read, as other settings would have. The bodies stay. */
export const moveToOrder = (from: string, to: string) => `
  UPDATE tangguh.outcomes SET order_id = '${to}', facts = replace(facts, '"order_id":"${from}"', '"order_id":"${to}"')
  WHERE order_id = '${from}';
  UPDATE tangguh.outcomes SET resource_id = '${to}' WHERE kind = 'order' AND resource_id = '${from}';
  UPDATE tangguh.resources SET order_id = '${to}' WHERE order_id = '${from}';
  UPDATE tangguh.resources SET id = '${to}' WHERE kind = 'order' AND id = '${from}';`;

/** Adds `count` resources like one of the fixture, each with one pruned event. */
export const copyResource = (id: string, prefix: string, count: number) => `
  CREATE TEMPORARY TABLE copies AS
  SELECT nextval('tangguh.events_seq_seq') AS new_seq, '${prefix}-' || n AS new_id, original
  FROM generate_series(1, ${count}) n,
       (SELECT min(seq) AS original FROM tangguh.outcomes WHERE resource_id = '${id}') first;
  INSERT INTO tangguh.events SELECT (copy).* FROM (
    SELECT jsonb_populate_record(e, jsonb_build_object('seq', new_seq, 'event_id', new_id, 'body', NULL)) AS copy
    FROM copies JOIN tangguh.events e ON seq = original OFFSET 0) made;
  INSERT INTO tangguh.outcomes SELECT (copy).* FROM (
    SELECT jsonb_populate_record(o, jsonb_build_object('seq', new_seq, 'event_id', new_id, 'resource_id', new_id)) AS copy
    FROM copies JOIN tangguh.outcomes o ON seq = original OFFSET 0) made;
  INSERT INTO tangguh.resources SELECT (copy).* FROM (
    SELECT jsonb_populate_record(r, jsonb_build_object('seq', nextval('tangguh.resources_seq_seq'), 'id', new_id,
      'basis', ARRAY[new_seq])) AS copy
    FROM copies, tangguh.resources r WHERE id = '${id}' OFFSET 0) made;
  DROP TABLE copies;`;
