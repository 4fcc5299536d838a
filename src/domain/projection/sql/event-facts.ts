/** Aggregates rows of `outcomes o` into the JSON of an `EventFacts[]`, without parsing their facts. */
export const EVENT_FACTS = `'[' || string_agg('{"seq":"' || o.seq || '","source":"' || o.source
  || '","received_at":' || rtrim(to_json(o.received_at AT TIME ZONE 'UTC')::text, '"')
  || 'Z","event_id":' || to_json(o.event_id) || ',"facts":' || o.facts || '}', ',') || ']'`;
