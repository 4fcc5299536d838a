import pg from 'pg';
import { QueryFailedError } from 'typeorm';
import { Refusal } from '../values/refusal.js';

/** The database cannot do any work now, so it is right to try again later. `cause` is for the log. */
export class DatabaseUnavailable extends Refusal {
  constructor(cause: unknown, message = 'the database is not available; try again') {
    super('unavailable', message, { cause });
  }
}

type BusyReason = 'locked' | 'slow';

/** The database is there, but this work waited too long for a lock, or was too much at once. Other work may succeed. */
export class DatabaseBusy extends DatabaseUnavailable {
  constructor(
    readonly why: BusyReason,
    cause: unknown,
  ) {
    super(
      cause,
      why === 'locked' ? 'the data is locked; try again' : 'the database took too long; try again',
    );
  }
}

/** Whether no work can succeed now, so that splitting a batch would not help. */
export function isOutage(error: unknown): boolean {
  return error instanceof DatabaseUnavailable && !(error instanceof DatabaseBusy);
}

/** The SQLSTATE, if the server answered with an error. */
export function sqlState(error: unknown): string | undefined {
  const cause: unknown = error instanceof QueryFailedError ? error.driverError : error;
  return cause instanceof pg.DatabaseError ? cause.code : undefined;
}

const BUSY_STATES: Record<string, BusyReason> = {
  '55P03': 'locked', // lock_timeout
  '40P01': 'locked', // A deadlock.
  '57014': 'slow', // statement_timeout, or a cancel.
  '25P03': 'slow', // idle_in_transaction_session_timeout
  '53200': 'slow', // Out of memory, or of room for locks.
};

export function busyReason(error: unknown): BusyReason | undefined {
  return BUSY_STATES[sqlState(error) ?? ''];
}

/** Connection, read-only, login, resources, shutdown, system and permission errors. */
const UNAVAILABLE_STATES = /^(08|25006|28|3D|40|42501|53|57|58)/;

export function meansUnavailable(error: unknown): boolean {
  const state = sqlState(error);
  if (state !== undefined) return UNAVAILABLE_STATES.test(state);
  // The server did not answer. A `TypeError` is the driver refusing an argument, which is our bug.
  return error instanceof QueryFailedError && !(error.driverError instanceof TypeError);
}

export function isDeadlock(error: unknown): boolean {
  return error instanceof DatabaseUnavailable && sqlState(error.cause) === '40P01';
}
