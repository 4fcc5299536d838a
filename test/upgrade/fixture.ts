import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Sender, Webhook } from './senders.ts';

export type Storage = 'server' | 'embedded';

/** The status and the exact text of an answer. */
export type Answer = [status: number, text: string];

/** What was done to a release, and what it answered. It is saved beside the release's data. */
export interface Recording {
  /** The release's time when it stopped, in Unix milliseconds. */
  stoppedAt: number;
  /** Its settings, but for the database, the token and the addresses. */
  settings: Record<string, string>;
  senders: Record<string, Sender>;
  /** Each webhook that it stored as an event. */
  webhooks: Webhook[];
  /** The bodies of its `POST /v1/messages` calls. */
  published: object[];
  /** The secrets that sign for each endpoint, by the endpoint's id. */
  endpointSecrets: Record<string, string[]>;
  /** A text that only erased data had, and an event about an erased resource that was never sent. */
  erased: { text: string; source: string; event: object };
  /** What the providers will answer to the waiting lookups, and the payments that this makes. */
  lookups: { midtrans: object[]; stripe: object[]; paymentPaths: string[] };
  /** Its answer to each `GET`, by path, just before `unprojected` came. */
  answers: Record<string, Answer>;
  /** The event that waits for the projector, and what the release made of it at its next start. */
  unprojected: { resourceId: string; path: string; answer: Answer };
}

const FIXTURES = join(import.meta.dirname, 'fixtures');

export const formats = () => readdirSync(FIXTURES).filter((name) => name.startsWith('format-'));

export const fixtureFile = (format: string, name: string) => join(FIXTURES, format, name);

// A data folder has three nearly equal databases and their write-ahead log. Only a window that
// spans all of them finds the repeats, and Brotli's standard one ends at 16 MiB.
function writeCompressed(file: string, bytes: Buffer | string): void {
  const params = {
    [constants.BROTLI_PARAM_LARGE_WINDOW]: 1,
    [constants.BROTLI_PARAM_LGWIN]: 26,
  };
  writeFileSync(file, brotliCompressSync(bytes, { params }));
}

function readCompressed(file: string): Buffer {
  const params = { [constants.BROTLI_DECODER_PARAM_LARGE_WINDOW]: 1 };
  return brotliDecompressSync(readFileSync(file), { params });
}

export function writeRecording(format: string, storage: Storage, recording: Recording): void {
  writeCompressed(fixtureFile(format, `${storage}-recording.json.br`), JSON.stringify(recording));
}

export function readRecording(format: string, storage: Storage): Recording {
  return JSON.parse(readCompressed(fixtureFile(format, `${storage}-recording.json.br`)).toString());
}

/** Needs GNU tar, to leave the names of this machine's users out. */
export function packDataFolder(format: string, folder: string): void {
  const anonymous = ['--owner=0', '--group=0', '--numeric-owner', '--mtime=@0', '--sort=name'];
  const archive = execFileSync('tar', ['-cf', '-', ...anonymous, '.'], {
    cwd: folder,
    maxBuffer: Infinity,
  });
  writeCompressed(fixtureFile(format, 'embedded.tar.br'), archive);
}

export function unpackDataFolder(format: string, folder: string): void {
  const input = readCompressed(fixtureFile(format, 'embedded.tar.br'));
  execFileSync('tar', ['-xf', '-'], { cwd: folder, input });
}
