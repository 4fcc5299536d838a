import { resolve } from 'node:path';
import { readTracingSettings, type TracingSettings } from '../tracing/settings.js';
import * as formats from './formats.js';
import { type Environment, type Format, setting, SettingError } from './variables.js';

const RETRY_SCHEDULE = '5s,1m,2m,4m,8m,16m,32m,1h,2h,4h,8h,12h,24h,24h';
const LOOPBACK_RANGES = ['127.0.0.0/8', '::1/128'];

export interface DatabaseSettings {
  /** Absent when the database is the embedded one. */
  readonly url?: string;
  readonly poolSize: number;
  readonly dataDir: string;
}

/** Every setting, checked. Times are in milliseconds. A class, so that Nest can inject it. */
export abstract class Settings {
  abstract readonly database: DatabaseSettings;
  abstract readonly host: string;
  abstract readonly port: number;
  abstract readonly adminToken: string;
  abstract readonly readToken?: string;
  abstract readonly encryptionKey: string;
  abstract readonly previousEncryptionKey?: string;
  abstract readonly maxBodyBytes: number;
  abstract readonly shutdownDelay: number;
  abstract readonly trustProxy: boolean | number | string;
  abstract readonly retentionDays?: number;
  abstract readonly retrySchedule: readonly number[];
  abstract readonly deliveryTimeout: number;
  abstract readonly deliveryAllowCidrs: readonly string[];
  abstract readonly tracing?: TracingSettings;
}

export function readDatabaseSettings(environment: Environment): DatabaseSettings {
  const url = setting(environment, 'DATABASE_URL', formats.url('postgres', 'postgresql'));
  const poolSize = setting(environment, 'DATABASE_POOL_SIZE', formats.integer(1, 1000)) ?? 10;
  if (!url && environment.NODE_ENV === 'production') {
    throw new SettingError(
      'DATABASE_URL is required when NODE_ENV is production: with the embedded database, each replica would keep a log of its own',
    );
  }
  return { url, poolSize: url ? poolSize : 1, dataDir: dataDirOf(environment) };
}

export function dataDirOf(environment: Environment): string {
  return resolve(setting(environment, 'DATA_DIR', formats.text) ?? 'data');
}

function portOf(environment: Environment): number {
  return setting(environment, 'PORT', formats.integer(0, 65535)) ?? 3000;
}

/** Throws a `SettingError` that names the first wrong setting. */
export function readSettings(environment: Environment): Settings {
  const database = readDatabaseSettings(environment);
  const embedded = !database.url;

  const read = <Value>(name: string, format: Format<Value>): Value | undefined =>
    setting(environment, name, format);
  const required = (name: string, format: Format<string>): string => {
    const value = read(name, format);
    if (value) return value;
    throw new SettingError(`${name} is required. Make one with: openssl rand -hex 24`);
  };

  const host = read('HOST', formats.text) ?? (embedded ? '127.0.0.1' : '0.0.0.0');
  const isPrivate = embedded && /^(localhost|127(\.\d+){3}|::1)$/.test(host);
  const adminToken = required('ADMIN_TOKEN', formats.token);
  const readToken = read('READ_TOKEN', formats.token);
  if (readToken === adminToken) throw new SettingError('READ_TOKEN must differ from ADMIN_TOKEN');
  const waits = formats.list(formats.duration);

  return {
    database,
    host,
    port: portOf(environment),
    adminToken,
    readToken,
    encryptionKey: required('ENCRYPTION_KEY', formats.secret(32)),
    previousEncryptionKey: read('ENCRYPTION_KEY_PREVIOUS', formats.secret(32)),
    maxBodyBytes: read('MAX_BODY_BYTES', formats.bytes) ?? 5 * 2 ** 20,
    shutdownDelay: read('SHUTDOWN_DELAY', formats.duration) ?? (embedded ? 0 : 5000),
    trustProxy: read('TRUST_PROXY', formats.trustProxy) ?? false,
    retentionDays: read('RETENTION_DAYS', formats.integer(1, 36_500)),
    retrySchedule: read('RETRY_SCHEDULE', waits) ?? waits.read(RETRY_SCHEDULE) ?? [],
    deliveryTimeout: read('DELIVERY_TIMEOUT', formats.timeout) ?? 15_000,
    deliveryAllowCidrs:
      read('DELIVERY_ALLOW_CIDRS', formats.list(formats.cidr)) ??
      (isPrivate ? LOOPBACK_RANGES : []),
    tracing: readTracingSettings(environment),
  };
}

/** What a command needs to reach a running server. */
export interface ClientSettings {
  readonly url: string;
  readonly token?: string;
}

export function readClientSettings(environment: Environment): ClientSettings {
  const url =
    setting(environment, 'TANGGUH_URL', formats.url('http', 'https')) ??
    localUrl(setting(environment, 'HOST', formats.text), portOf(environment));
  return {
    url,
    token: setting(environment, 'ADMIN_TOKEN', formats.text),
  };
}

/** Where a server that listens on `host` is reached from its own machine. */
export function localUrl(host: string | undefined, port: number): string {
  if (!host || host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}
