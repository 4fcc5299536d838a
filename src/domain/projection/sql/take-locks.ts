/**
 * PL/pgSQL that locks the array `names` until the transaction ends. If `wait` is false and a lock is busy,
 * the function returns one row in which `busy` is true. The locks are advisory, so they also cover a
 * resource that has no row yet. Each call sorts its locks, to avoid deadlocks.
 */
export const takeLocks = (lockClass: string | number): string => `
    IF wait THEN
      PERFORM pg_advisory_xact_lock(${lockClass}, hash)
      FROM (SELECT DISTINCT hashtext(name) AS hash FROM unnest(names) name ORDER BY 1) sorted;
    ELSIF EXISTS (SELECT FROM unnest(names) name
                  WHERE NOT pg_try_advisory_xact_lock(${lockClass}, hashtext(name))) THEN
      busy := true;
      RETURN NEXT;
      RETURN;
    END IF;`;
