-- One month's money by source and currency. Refunds and chargebacks are positive, less their reversals.
WITH month AS (
  SELECT first::timestamp AT TIME ZONE :'zone' AS starts_at,
         (first + interval '1 month') AT TIME ZONE :'zone' AS ends_at
  FROM to_date(:'month', 'YYYY-MM') AS first
)
SELECT source, currency,
       coalesce(sum(amount) FILTER (WHERE type = 'payment'), 0) AS payments,
       coalesce(-sum(amount) FILTER (WHERE type LIKE 'refund%'), 0) AS refunds,
       coalesce(-sum(amount) FILTER (WHERE type LIKE 'chargeback%'), 0) AS chargebacks,
       -- A credit meets a price without money, so it is no part of the net.
       coalesce(sum(amount) FILTER (WHERE type = 'credit'), 0) AS credits,
       coalesce(sum(amount) FILTER (WHERE type <> 'credit'), 0) AS net
FROM tangguh.movements, month
WHERE mode = 'live' AND occurred_at >= starts_at AND occurred_at < ends_at
GROUP BY source, currency
ORDER BY source, currency;
