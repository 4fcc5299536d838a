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
