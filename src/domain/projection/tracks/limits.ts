import { BACKGROUND, type Caller } from '../../../platform/database/caller.js';

/** Another replica's batch frees its locks within about this time. What takes longer is set aside. */
export const MAIN_TRACK: Caller = {
  ...BACKGROUND,
  share: 'projection',
  lockMs: 500,
  statementMs: 1000,
  idleMs: 1000,
};

/** For work that has met a lock before, and so is likely to meet it again. */
export const SECOND_TRY: Caller = { ...MAIN_TRACK, lockMs: 50 };

export const SLOW_TRACK: Caller = { ...BACKGROUND, share: 'projection', lockMs: MAIN_TRACK.lockMs };
