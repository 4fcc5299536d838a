import { Column, Entity, PrimaryColumn } from 'typeorm';
import { InstantColumn } from '../platform/database/instant-column.js';
import type { Instant } from '../platform/values/instant.js';

// In each of these, `source` is empty for requests to a source that does not exist.

/** How many requests of one source ended for one reason, in one minute. */
@Entity('traffic')
export class TrafficEntity {
  @InstantColumn({ primary: true }) minute!: Instant;
  @PrimaryColumn('text') source!: string;
  @PrimaryColumn('text') reason!: string;
  @Column('int') requests!: number;
}

@Entity('last_arrivals')
export class LastArrivalEntity {
  @PrimaryColumn('text') source!: string;
  @InstantColumn() received_at!: Instant;
}

@Entity('rejections')
export class RejectionEntity {
  @PrimaryColumn('bigint') id!: string;
  @InstantColumn() received_at!: Instant;
  @Column('text') source!: string;
  @Column('text') reason!: string;
  @Column('smallint') status_code!: number;
  @Column('text') details!: string;
  @Column('text') request_id!: string;
  @Column('text', { nullable: true }) address!: string | null;
}
