/** An event with its position in arrival order and in true order, each counted from 1. */
export interface Placed<Event> {
  event: Event;
  arrived: number;
  /** Absent for an event that was not projected. */
  happened?: number;
  /** It came after an event that happened later. */
  late: boolean;
}

/** Takes a timeline newest first, as the API returns it, and returns it oldest first. */
export function placesOf<Event extends { rank: number | null }>(
  events: readonly Event[],
): Placed<Event>[] {
  const ranks = events.flatMap(({ rank }) => rank ?? []).sort((a, b) => a - b);
  const places = new Map<number | null, number>(ranks.map((rank, index) => [rank, index + 1]));
  let highest = 0;
  return events.toReversed().map((event, index) => {
    const happened = places.get(event.rank);
    highest = Math.max(highest, happened ?? 0);
    return {
      event,
      arrived: index + 1,
      happened,
      late: happened !== undefined && happened < highest,
    };
  });
}

export function inTrueOrder<Event>(placed: readonly Placed<Event>[]): Placed<Event>[] {
  const last = placed.length + 1;
  return placed.toSorted((a, b) => (a.happened ?? last) - (b.happened ?? last));
}
