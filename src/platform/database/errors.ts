import pg from 'pg';
import { QueryFailedError } from 'typeorm';
import { messageOf, Refusal } from '../values/refusal.js';

/** The database cannot do the work now, whatever the work is. It is right to try again later. */
export class DatabaseUnavailable extends Refusal {
  constructor(cause: unknown) {
    super('unavailable', 'the database is not available; try again', { cause });
  }

  /** For the log, not for a caller. */
  get diagnosis(): string {
    return messageOf(this.cause);
  }
}

/** The SQLSTATE, if the server answered with an error. */
export function sqlState(error: unknown): string | undefined {
  const cause: unknown = error instanceof QueryFailedError ? error.driverError : error;
  return cause instanceof pg.DatabaseError ? cause.code : undefined;
}

/** Connection, read-only, login, resources, lock wait, shutdown, system and permission errors. */
const AWAY = /^(08|25006|25P03|28|3D|40|42501|53|55P03|57|58)/;

export function meansUnavailable(error: unknown): boolean {
  const state = sqlState(error);
  return state === undefined ? error instanceof QueryFailedError : AWAY.test(state);
}

export function isDeadlock(error: unknown): boolean {
  return error instanceof DatabaseUnavailable && sqlState(error.cause) === '40P01';
}
