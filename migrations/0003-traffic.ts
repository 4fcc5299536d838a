import { sqlMigration } from './sql-migration.js';

export const traffic = sqlMigration(
  3,
  'traffic',
  `
CREATE TABLE tangguh.traffic (
  minute timestamptz NOT NULL,
  -- Empty for a source that does not exist.
  source text COLLATE "C" NOT NULL,
  reason text COLLATE "C" NOT NULL,
  requests int NOT NULL,
  PRIMARY KEY (minute, source, reason)
);

CREATE TABLE tangguh.backlog_samples (
  minute timestamptz NOT NULL,
  name text COLLATE "C" NOT NULL,
  size bigint NOT NULL,
  PRIMARY KEY (minute, name)
);

CREATE TABLE tangguh.last_arrivals (
  source text COLLATE "C" PRIMARY KEY,
  received_at timestamptz NOT NULL
);

CREATE TABLE tangguh.rejections (
  id bigserial PRIMARY KEY,
  received_at timestamptz NOT NULL,
  source text COLLATE "C" NOT NULL,
  reason text NOT NULL,
  status_code smallint NOT NULL,
  details text NOT NULL,
  request_id text NOT NULL,
  address text
);
`,
);
