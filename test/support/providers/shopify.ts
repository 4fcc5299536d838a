/** An order of 120.00 CAD, changed `second` seconds into a minute. */
export const shopifyOrder = (id: string, financial: string, second = 0, more: object = {}) => ({
  id,
  test: false,
  financial_status: financial,
  fulfillment_status: null,
  cancelled_at: null,
  total_price: '120.00',
  currency: 'CAD',
  customer: { id: 7 },
  note_attributes: [{ name: 'gift', value: 'yes' }],
  updated_at: `2026-03-01T09:00:${String(second).padStart(2, '0')}-05:00`,
  ...more,
});
