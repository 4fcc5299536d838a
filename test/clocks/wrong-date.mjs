// Preloaded into a replica, to make its machine's clock wrong. `WRONG_BY_MS` lists the errors: the
// first holds from the start, and each SIGUSR2 steps to the next.
const errors = process.env.WRONG_BY_MS.split(',').map(Number);
process.on('SIGUSR2', () => errors.shift());

const realNow = Date.now;
const now = () => realNow() + errors[0];
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
  get: (target, name) => (name === 'now' ? now : target[name]),
});
