/** Whether a source, an event or a resource is about real money. */
export const MODES = ['live', 'test'] as const;
export type Mode = (typeof MODES)[number];
