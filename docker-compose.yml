# cp .env.example .env, fill it in, then: docker compose up -d --build
name: tangguh

# This only stops Compose when one is missing. The replicas get them from env_file.
x-required:
  - ${ADMIN_TOKEN:?set it in .env, in single quotes if it has a dollar sign}
  - ${ENCRYPTION_KEY:?set it in .env, in single quotes if it has a dollar sign}

x-replica: &replica
  build: .
  init: true
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  mem_limit: 512m
  # SHUTDOWN_DELAY, then the requests and the deliveries that are under way.
  stop_grace_period: 45s
  # Compose would expand $ and escapes in secrets, so it passes each value on as it is written, and
  # RAW_ENV_FILE has Tangguh read it as `npm start` does.
  env_file:
    - path: .env
      format: raw
  environment:
    RAW_ENV_FILE: 'true'
    DATABASE_URL: postgres://tangguh@postgres/tangguh
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    HOST: 0.0.0.0
    PORT: 3000
    TRUST_PROXY: ${TRUST_PROXY:-1}
  depends_on:
    postgres:
      condition: service_healthy
  logging:
    driver: local

services:
  postgres:
    # A later major version would not open the existing volume: it needs a dump and a restore.
    image: postgres:18-alpine
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: tangguh
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the image keeps closed until it has set the database up.
      test: pg_isready -q -h 127.0.0.1 -U tangguh
      interval: 2s
      retries: 30

  replica1: *replica
  replica2: *replica

  haproxy:
    image: haproxy:3.4-alpine
    restart: unless-stopped
    environment:
      LISTEN: :3000
      REPLICA_1: replica1:3000
      REPLICA_2: replica2:3000
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    ports:
      # Plain HTTP, so only this machine reaches it unless PUBLISH_HOST says otherwise.
      - ${PUBLISH_HOST:-127.0.0.1}:${PORT:-3000}:3000
    depends_on: [replica1, replica2]

volumes:
  postgres:
