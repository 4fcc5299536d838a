import { type ColumnType, EntitySchema } from 'typeorm';

function entity(name: string, key: string[], types: Record<string, string>): EntitySchema {
  const columns = Object.entries(types).map(([column, type]) => [
    column,
    {
      type: type.replace('[]', '') as ColumnType,
      array: type.endsWith('[]'),
      primary: key.includes(column),
    },
  ]);
  return new EntitySchema({ name, columns: Object.fromEntries(columns) });
}

export const EndpointEntity = entity('endpoints', ['seq'], {
  seq: 'int',
  id: 'text',
  url: 'text',
  description: 'text',
  event_types: 'text[]',
  patterns: 'text[]',
  raw_patterns: 'text[]',
  max_concurrency: 'int',
  rate_limit: 'int',
  retry_client_errors: 'boolean',
  enabled: 'boolean',
  disabled_reason: 'text',
  deleted: 'boolean',
  sealed: 'text',
  key_id: 'text',
  created_at: 'timestamptz',
});

export const DeliveryEntity = entity('deliveries', ['id'], {
  id: 'bigint',
  message: 'bigint',
  endpoint: 'int',
  status: 'text',
  attempt_count: 'int',
  created_at: 'timestamptz',
});

export const MessageEntity = entity('messages', ['seq'], {
  seq: 'bigint',
  event_id: 'text',
  event_type: 'text',
  idempotency_key: 'text',
  kind: 'text',
  source: 'text',
  resource_id: 'text',
  resource: 'text',
  created_at: 'timestamptz',
});

export const LaneEntity = entity('lanes', ['endpoint'], { endpoint: 'int', failures: 'bigint' });

export const QueueEntity = entity('queue', ['delivery'], { delivery: 'bigint', due: 'bigint' });

export const AttemptEntity = entity('attempts', ['delivery', 'number'], {
  delivery: 'bigint',
  number: 'int',
  started_at: 'timestamptz',
  duration_ms: 'int',
  status_code: 'smallint',
  request_id: 'uuid',
  error: 'text',
  response: 'text',
});
