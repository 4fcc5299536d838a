import { Module } from '@nestjs/common';
import { TerminusModule } from '@nestjs/terminus';
import { FLAG } from '../../platform/http/schemas.js';
import { OpenApiService } from '../../platform/openapi/openapi.service.js';
import { HealthController } from './health.controller.js';
import { Lifecycle } from './lifecycle.js';

@Module({
  imports: [TerminusModule.forRoot({ logger: false })],
  controllers: [HealthController],
  providers: [Lifecycle],
})
export class HealthModule {
  constructor(openApi: OpenApiService) {
    // Terminus's schema allows only its own members.
    openApi.extend(({ components }) => {
      const indicator = components?.schemas?.TerminusHealthIndicatorResult as {
        properties: object;
      };
      Object.assign(indicator.properties, {
        embedded: { ...FLAG, description: 'The database is the embedded one' },
      });
    });
  }
}
