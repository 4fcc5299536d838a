/** Whether a source or an event is about real money. */
export type Mode = 'live' | 'test';
