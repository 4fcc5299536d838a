/** For a route that changes things: an option put in the query by mistake is refused, not ignored. */
export class NoQuery {}
