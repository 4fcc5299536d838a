/** Reads the highest `seq` that has been drawn, by an event or by an erasure to mark its place in the log. */
export const END_OF_LOG =
  'SELECT CASE WHEN is_called THEN last_value ELSE 0 END AS seq FROM tangguh.events_seq_seq';
