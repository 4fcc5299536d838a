import pg from 'pg';
import { QueryFailedError } from 'typeorm';
import { Refusal } from '../values/refusal.js';

/** The database cannot do any work now, so it is right to try again later. `cause` is for the log. */
export class DatabaseUnavailable extends Refusal {
  constructor(cause: unknown) {
    super('unavailable', 'the database is not available; try again', { cause });
  }
}

/** The SQLSTATE, if the server answered with an error. */
export function sqlState(error: unknown): string | undefined {
  const cause: unknown = error instanceof QueryFailedError ? error.driverError : error;
  return cause instanceof pg.DatabaseError ? cause.code : undefined;
}

/** Connection, read-only, login, resources, lock wait, shutdown, system and permission errors. */
const UNAVAILABLE_STATES = /^(08|25006|25P03|28|3D|40|42501|53|55P03|57|58)/;

export function meansUnavailable(error: unknown): boolean {
  const state = sqlState(error);
  if (state !== undefined) return UNAVAILABLE_STATES.test(state);
  // The server did not answer. A `TypeError` is the driver refusing an argument, which is our bug.
  return error instanceof QueryFailedError && !(error.driverError instanceof TypeError);
}

export function isDeadlock(error: unknown): boolean {
  return error instanceof DatabaseUnavailable && sqlState(error.cause) === '40P01';
}
