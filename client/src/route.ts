/** What the client must know of an operation to make a method of it. */
export interface Route {
  method: string;
  /** With `{name}` for each of the method's first arguments. */
  path: string;
  gives: 'json' | 'text' | 'nothing' | 'stream' | 'csv' | 'items' | 'feed' | 'awaited';
  /** The media type of the request's body, if it takes one. */
  body?: string;
  /** The options that are sent as headers. An option has `_` where its header has `-`. */
  headers?: string[];
  /** It needs no token, so none is sent. */
  public?: true;
}
