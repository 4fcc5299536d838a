import type { Currency } from './currencies.ts';

/** What can happen to a payment, beyond being declined, paid and refunded. */
export type Feature =
  | 'authorization'
  | 'voided capture'
  | 'fee'
  | 'balance'
  | 'coupon'
  | 'instalments'
  | 'subscription'
  | 'failing refund'
  | 'open dispute'
  | 'chargeback'
  | 'partial chargeback'
  | 'overturned chargeback'
  | 'bank reversal';

/** A way to take money. */
export interface Channel {
  name: string;
  source: string;
  currencies: Currency[];
  features: Feature[];
}

const STRIPE: Feature[] = [
  'failing refund',
  'open dispute',
  'chargeback',
  'partial chargeback',
  'overturned chargeback',
];
const stripe = (name: string, ...features: Feature[]): Channel => ({
  name,
  source: 'stripe',
  currencies: ['USD', 'EUR', 'JPY', 'IDR', 'KWD'],
  features: [...STRIPE, ...features],
});

const xendit = (name: string, ...features: Feature[]): Channel => ({
  name,
  source: 'xendit',
  currencies: ['IDR', 'PHP', 'VND'],
  features: ['failing refund', ...features],
});

const midtrans = (name: string, ...features: Feature[]): Channel => ({
  name,
  source: 'midtrans',
  currencies: ['IDR'],
  features: ['fee', ...features],
});

const generic = (source: string, ...currencies: Currency[]): Channel => ({
  name: 'payment',
  source,
  currencies,
  features: [
    'authorization',
    'failing refund',
    'open dispute',
    'chargeback',
    'overturned chargeback',
  ],
});

export const GATEWAYS: Channel[] = [
  stripe('intent', 'authorization'),
  stripe('checkout', 'coupon'),
  stripe('invoice', 'balance', 'coupon', 'instalments', 'subscription'),
  stripe('checkout with invoice', 'coupon', 'subscription'),
  xendit('invoice'),
  xendit('invoice with payment'),
  xendit('payment', 'authorization'),
  xendit('session'),
  midtrans('card', 'voided capture', 'chargeback', 'partial chargeback'),
  midtrans('transfer', 'bank reversal'),
  {
    name: 'transaction',
    source: 'paddle',
    currencies: ['USD', 'EUR', 'JPY'],
    features: [
      'balance',
      'coupon',
      'subscription',
      'chargeback',
      'partial chargeback',
      'overturned chargeback',
    ],
  },
  generic('gateway', 'USD', 'KWD'),
  generic('wallet', 'IDR', 'VND'),
  generic('bank', 'JPY', 'PHP'),
];

/** Cash and gift cards, which only the shop knows of. */
export const till = (source: string): Channel => ({
  name: 'till',
  source,
  currencies: [],
  features: [],
});
