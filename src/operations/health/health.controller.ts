import {
  type ArgumentsHost,
  Catch,
  Controller,
  type ExceptionFilter,
  Get,
  ServiceUnavailableException,
  UseFilters,
} from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  HealthCheck,
  type HealthCheckResult,
  HealthCheckService,
  type HealthIndicatorResult,
  HealthIndicatorService,
} from '@nestjs/terminus';
import type { Response } from 'express';
import { asCaller, INTAKE } from '../../platform/database/caller.js';
import { Database } from '../../platform/database/database.js';
import { sendJson } from '../../platform/http/request-context.js';
import { Public } from '../../platform/access/roles.js';
import { Lifecycle } from './lifecycle.js';

/** Sends Terminus's own report as the body of a 503, in place of the API's usual error body. */
@Catch(ServiceUnavailableException)
class ReportFilter implements ExceptionFilter {
  catch(exception: ServiceUnavailableException, host: ArgumentsHost): void {
    sendJson(host.getArgByIndex<Response>(1), 503, JSON.stringify(exception.getResponse()));
  }
}

@Controller('health')
@Public()
@UseFilters(ReportFilter)
@ApiTags('Health')
export class HealthController {
  private probe?: Promise<string | undefined>;

  constructor(
    private readonly health: HealthCheckService,
    private readonly indicators: HealthIndicatorService,
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
  ) {}

  /**
   * Liveness does not check the database, because restarting the process would not bring it back.
   */
  @Get('live')
  @HealthCheck()
  live(): Promise<HealthCheckResult> {
    return this.health.check([]);
  }

  @Get(['ready', ''])
  @HealthCheck()
  ready(): Promise<HealthCheckResult> {
    return this.health.check([
      // `tangguh send` asks whether the database is the embedded one.
      async () =>
        this.report(
          'database',
          await this.databaseProblem(),
          this.database.embedded ? { embedded: true } : {},
        ),
      () => this.report('process', this.lifecycle.draining ? 'draining' : undefined),
    ]);
  }

  private report(name: string, problem: string | undefined, more = {}): HealthIndicatorResult {
    const indicator = this.indicators.check(name);
    return problem ? indicator.down(problem) : indicator.up(more);
  }

  /**
   * Anyone can call this route, so concurrent calls share one query and cannot exhaust the pool.
   * It uses intake's connections, so that busy readers do not take the replica out of the balancer.
   */
  private databaseProblem(): Promise<string | undefined> {
    return (this.probe ??= asCaller(INTAKE, () =>
      this.database.query<{ read_only: boolean }>(
        `SELECT current_setting('transaction_read_only')::boolean AS read_only`,
      ),
    )
      .then(([row]) => (row?.read_only ? 'the database is read-only' : undefined))
      .catch(() => 'the database is not available')
      .finally(() => (this.probe = undefined)));
  }
}
