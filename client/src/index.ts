export { hasStatus, type Reason, TangguhError } from './error.js';
export type * from './generated/schemas.js';
export type * from './options.js';
export { Tangguh } from './tangguh.js';
export { type OwnMessage, type ReceivedHeaders, verify, type VerifyOptions } from './verify.js';
export type { Page } from './waiting.js';
