import { Column, Entity, PrimaryColumn } from 'typeorm';
import { InstantColumn } from '../database/instant-column.js';
import type { Instant } from '../values/instant.js';
import type { Role } from './roles.js';

@Entity('keys')
export class KeyEntity {
  @PrimaryColumn('text') id!: string;
  @Column({ type: 'int', insert: false }) seq!: number;
  @InstantColumn() created_at!: Instant;
  @InstantColumn({ nullable: true }) last_used_at!: Instant | null;
  @Column('text') name!: string;
  @Column('text') role!: Role;
  @Column('text') token_hash!: string;
}

@Entity('audit')
export class AuditEntity {
  @PrimaryColumn('bigint') seq!: string;
  @InstantColumn() at!: Instant;
  @Column('bigint', { nullable: true }) event_seq!: string | null;
  @Column('text') key!: string;
  @Column('text', { nullable: true }) key_id!: string | null;
  @Column('text') action!: string;
  @Column('text') target!: string;
  @Column('text', { nullable: true }) note!: string | null;
  @Column('text') request_id!: string;
}
