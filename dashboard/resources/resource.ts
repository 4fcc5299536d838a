import type { Invoice, Order, Payment, Subscription } from '../../client/src/index.js';

type OfAnyKind = Invoice | Order | Payment | Subscription;
type NameIn<Each> = Each extends unknown ? keyof Each : never;
type ValueIn<Each, Name> = Each extends unknown ? Each[Name & keyof Each] : never;

/** A resource of any kind, as the API shows it: the fields of other kinds are absent. */
export type Resource = Pick<Order, 'id' | 'changed_at' | 'metadata'> & {
  [Name in NameIn<OfAnyKind>]?: ValueIn<OfAnyKind, Name>;
};
