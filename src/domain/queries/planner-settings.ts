/**
 * With poor statistics, as after an import, the planner would compile the queries of a history, which takes longer than
 * running them. It would also read all of a large order through a bitmap, where an index scan stops early.
 */
export const PLANNER_SETTINGS = 'SET LOCAL jit = off; SET LOCAL enable_bitmapscan = off';
