import { Get, Query } from '@nestjs/common';
import { DefaultMode } from '../../../ingestion/sources/default-mode.js';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { DEFAULT_LIMIT } from '../../../platform/http/page.js';
import { Allow } from '../../../platform/access/roles.js';
import { KINDS } from '../../kinds/kinds.js';
import { MODES } from '../../kinds/mode.js';
import { ChangeFeed } from './change-feed.js';
import { ChangePage, ChangesQuery } from './changes.dto.js';
import { topicsOfFeed, Waiters } from './waiters.js';

@ApiController('v1/changes', 'Changes')
export class ChangesController {
  constructor(
    private readonly feed: ChangeFeed,
    private readonly waiters: Waiters,
    private readonly defaultMode: DefaultMode,
  ) {}

  @Get()
  @Allow('read')
  @Operation('Follow all resources as they change', ChangePage)
  async list(@Query() query: ChangesQuery): Promise<ChangePage> {
    const { cursor, kind, limit = DEFAULT_LIMIT, wait } = query;
    const mode = await this.defaultMode.resolve(query.mode);
    const filter = { kinds: kind ? [kind] : KINDS, modes: mode === 'all' ? MODES : [mode] };
    const read = (): Promise<ChangePage> => this.feed.read(cursor, filter, limit);
    if (!wait) return read();
    return this.waiters.wait({
      milliseconds: wait,
      topics: topicsOfFeed(filter),
      name: JSON.stringify([cursor, filter, limit]),
      read,
      isNews: ({ data, restarted }) => data.length > 0 || restarted,
    });
  }
}
