import { Column, Entity, PrimaryColumn, PrimaryGeneratedColumn } from 'typeorm';
import type { Kind } from '../domain/kinds/kinds.js';
import { InstantColumn } from '../platform/database/instant-column.js';
import type { Instant } from '../platform/values/instant.js';
import type { EndpointMode } from './api/endpoint.dto.js';
import type { DeliveryStatus } from './delivery-status.js';

// Columns that only the SQL functions use are not mapped.

/** A deleted endpoint keeps its row, without secrets, so that its deliveries can be purged in batches. */
@Entity('endpoints')
export class EndpointEntity {
  /** The key that other tables refer to. The API shows only `id`. */
  @PrimaryGeneratedColumn() seq!: number;
  @Column('text') id!: string;
  /** The URL with its credentials masked. The real one is in `sealed`. */
  @Column('text') url!: string;
  @Column('text', { nullable: true }) description!: string | null;
  @Column('text', { array: true, nullable: true }) event_types!: string[] | null;
  @Column('text', { array: true }) patterns!: string[];
  @Column('text', { array: true }) raw_patterns!: string[];
  @Column('text', { nullable: true }) mode!: EndpointMode | null;
  @Column('int') max_concurrency!: number;
  @Column('int', { nullable: true }) rate_limit!: number | null;
  @Column('boolean') retry_client_errors!: boolean;
  @Column('boolean') enabled!: boolean;
  @Column('text', { nullable: true }) disabled_reason!: string | null;
  @Column('boolean') deleted!: boolean;
  /** The endpoint's `EndpointSecrets`, encrypted with the key that `key_id` names. */
  @Column('text', { nullable: true }) sealed!: string | null;
  @Column('text', { nullable: true }) key_id!: string | null;
  @InstantColumn() created_at!: Instant;
}

/**
 * A lane is the state of an endpoint that changes with every attempt: its leases, its rate limit and
 * its failures. The row is also the lock on that endpoint's part of the queue.
 */
@Entity('lanes')
export class LaneEntity {
  @PrimaryColumn('int') endpoint!: number;
  /** How many attempts have failed in a row. */
  @Column('bigint') failures!: string;
}

/** A message is stored once, however many endpoints it goes to. */
@Entity('messages')
export class MessageEntity {
  @PrimaryColumn('bigint') seq!: string;
  @Column('text') event_id!: string;
  @Column('text') event_type!: string;
  @Column('text', { nullable: true }) idempotency_key!: string | null;
  @Column('text', { nullable: true }) kind!: Kind | null;
  @Column('text', { nullable: true }) source!: string | null;
  @Column('text', { nullable: true }) resource_id!: string | null;
  /** JSON text, or `null` once the message has been erased. */
  @Column('text', { nullable: true }) resource!: string | null;
  /** The JSON text of its `MessageContext`, which is erased with the resource. */
  @Column('text', { nullable: true }) context!: string | null;
  @InstantColumn() created_at!: Instant;
}

/** One message on its way to one endpoint. */
@Entity('deliveries')
export class DeliveryEntity {
  @PrimaryColumn('bigint') id!: string;
  @Column('bigint') message!: string;
  @Column('int') endpoint!: number;
  @Column('text') status!: DeliveryStatus;
  @Column('int') attempt_count!: number;
  @InstantColumn() created_at!: Instant;
}

/** A delivery has a row in the queue while it is pending. */
@Entity('queue')
export class QueueEntity {
  @PrimaryColumn('bigint') delivery!: string;
  /** When the next attempt is due, in Unix milliseconds. */
  @Column('bigint') due!: string;
}

/** One HTTP request of a delivery, and its result. */
@Entity('attempts')
export class AttemptEntity {
  @PrimaryColumn('bigint') delivery!: string;
  @PrimaryColumn('int') number!: number;
  @InstantColumn() started_at!: Instant;
  @Column('int', { nullable: true }) duration_ms!: number | null;
  @Column('smallint', { nullable: true }) status_code!: number | null;
  @Column('uuid', { nullable: true }) request_id!: string | null;
  @Column('text', { nullable: true }) error!: string | null;
  @Column('text', { nullable: true }) response!: string | null;
}
