import { MOVEMENT_FIELDS, type StoredMovement } from '../kinds/movement.js';
import { COLUMN_TYPES } from './resource-columns.js';

/** The SQL type of each column of `tangguh.movement_rows`. */
export const MOVEMENT_COLUMNS = {
  ...Object.fromEntries(
    Object.entries(MOVEMENT_FIELDS).map(([name, { type }]) => [name, COLUMN_TYPES[type]]),
  ),
  id: 'uuid',
  event_seq: 'bigint',
  maker: 'text',
} as Record<keyof StoredMovement, string>;
