// `node --import ./shift-date.ts?ms=30000` gives a process a wrong clock. Timers are not affected,
// just as when a machine's time is set.
const offset = Number(new URL(import.meta.url).searchParams.get('ms'));
const trueNow = Date.now;

Date.now = () => trueNow() + offset;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [Date.now()], newTarget),
});
