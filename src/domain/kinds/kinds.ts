export const KINDS = ['invoice', 'payment', 'order', 'subscription'] as const;
export type Kind = (typeof KINDS)[number];

/** Each list runs from lowest to highest: of two events that nothing else separates, the higher wins. */
export const STATUSES: Record<Kind, readonly string[]> = {
  invoice: ['draft', 'open', 'past_due', 'uncollectible', 'expired', 'void', 'paid', 'deleted'],
  payment: [
    'pending',
    'authorized',
    'failed',
    'expired',
    'canceled',
    'succeeded',
    'partially_refunded',
    'refunded',
    'disputed',
    'reversed',
  ],
  order: ['open', 'processing', 'shipped', 'delivered', 'canceled'],
  subscription: ['incomplete', 'trialing', 'active', 'past_due', 'unpaid', 'paused', 'canceled'],
};

export const PAYMENT_STATUSES: readonly string[] = [
  'unpaid',
  'pending',
  'partially_paid',
  'paid',
  'partially_refunded',
  'refunded',
];

/**
 * What a part is to its resource. A `charge` is one try at collecting a payment. A `session` is a
 * checkout or any other object that adds what the resource's own events leave out.
 */
export const ROLES = ['charge', 'session', 'refund', 'dispute'] as const;
export type Role = (typeof ROLES)[number];

const ROLE_STATUSES: Partial<Record<Role, readonly string[]>> = {
  refund: ['pending', 'succeeded', 'failed', 'canceled'],
  dispute: ['open', 'won', 'lost'],
};

export function statusesOf(kind: Kind, role?: Role): readonly string[] {
  return (role && ROLE_STATUSES[role]) ?? STATUSES[kind];
}

export function isKind(text: string): text is Kind {
  return (KINDS as readonly string[]).includes(text);
}

/** What a person should look at on an order. */
export const ATTENTION = [
  'overpaid',
  'underpaid',
  'currency_mismatch',
  'disputed',
  'reversed',
  'paid_but_canceled',
] as const;
export type Attention = (typeof ATTENTION)[number];
