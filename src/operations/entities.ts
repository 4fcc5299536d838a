import { Column, Entity, PrimaryColumn } from 'typeorm';
import { InstantColumn } from '../platform/database/instant-column.js';
import type { Instant } from '../platform/values/instant.js';

/** The largest size that any replica saw for one backlog within one minute. */
@Entity('backlog_samples')
export class BacklogSampleEntity {
  @InstantColumn({ primary: true }) minute!: Instant;
  @PrimaryColumn('text') name!: string;
  @Column('bigint') size!: string;
}

/** A replica whose machine's clock differs from the database's. */
@Entity('skewed_replicas')
export class SkewedReplicaEntity {
  @PrimaryColumn('text') replica!: string;
  @Column('float8') skew_seconds!: number;
  @InstantColumn() reported_at!: Instant;
}
