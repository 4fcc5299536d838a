import { expect, onTestFinished, test, vi } from 'vitest';
import { InFlightAttempts } from '../../src/delivery/dispatch/in-flight-attempts.ts';
import { Target } from '../../src/delivery/dispatch/target.ts';
import { useService } from '../support/service.ts';
import { newestDelivery, publish, subscribe } from './receiver.ts';

// The lease outlasts each test, so its expiry cannot be what retries a delivery.
const service = useService({}, { DELIVERY_TIMEOUT: '10m' });

function throwBug(): never {
  throw new TypeError('a bug');
}

/** Each of these stands in for `Target.secretsAt` during the first attempt. */
const BUGS = {
  'signing a request': throwBug,
  'reading a response'(this: Target): string[] {
    const { redactions } = this;
    Object.defineProperty(this, 'redactions', {
      get: vi.fn(() => redactions).mockImplementationOnce(throwBug),
    });
    return this.secretsAt(0);
  },
};

test.each(Object.entries(BUGS))(
  'a bug in %s is logged, frees its slot, and leaves the delivery to be retried',
  async (_, bug) => {
    onTestFinished(() => void vi.restoreAllMocks());
    vi.spyOn(Target.prototype, 'secretsAt').mockImplementationOnce(bug);
    const started = vi.spyOn(InFlightAttempts.prototype, 'start');
    const receiver = await subscribe(
      service,
      { max_concurrency: 1 },
      ({ response }) => void response.end('thanks'),
    );

    await publish(service);
    const failed = await newestDelivery(service, receiver, { status: 'pending', attempt_count: 1 });
    expect(service.logs).toContainEqual(
      expect.objectContaining({
        level: 'error',
        endpoint_id: receiver.id,
        delivery_id: failed.id,
        details: 'a bug',
        stack: expect.stringContaining('throwBug'),
      }),
    );
    const { text: metrics } = await service.api('GET', '/metrics');
    expect(metrics).toMatch(/webhook_delivery_attempts_total\{result="retrying"\} [1-9]/);
    expect(started.mock.contexts[0]).toHaveProperty('size', 0);
    expect(await service.get(`/v1/endpoints/${receiver.id}`)).toMatchObject({
      consecutive_failures: 0,
    });

    service.clock.set(Date.parse(failed.next_attempt_at));
    const { attempts } = await newestDelivery(service, receiver, { status: 'delivered' });
    expect(attempts).toMatchObject([
      { status_code: null, error: expect.stringContaining('internal error') },
      { status_code: 200 },
    ]);
  },
);
