import { Get, Query, Res } from '@nestjs/common';
import type { Response } from 'express';
import { ApiController, Operation } from '../../../platform/http/api-controller.js';
import { everyPage, ReturnsPage } from '../../../platform/http/page.js';
import { sendJson } from '../../../platform/http/request-context.js';
import { Allow } from '../../../platform/access/roles.js';
import { MOVEMENT_FIELDS } from '../../kinds/movement.js';
import { sendCsv } from '../csv.js';
import { MovementDto, MovementQuery } from './movement.dto.js';
import { MovementRepository } from './movement.repository.js';

@ApiController('v1/movements', 'Money')
export class MovementsController {
  constructor(private readonly movements: MovementRepository) {}

  @Get()
  @Allow('read')
  @Operation('List movements, the dated changes in the money held')
  @ReturnsPage(MovementDto)
  async list(@Query() query: MovementQuery, @Res() response: Response): Promise<void> {
    if (query.format === 'csv') {
      const pages = everyPage((page) => this.movements.list(query, page));
      return sendCsv(response, 'movements', Object.entries(MOVEMENT_FIELDS), pages);
    }
    sendJson(response, 200, JSON.stringify(await this.movements.list(query, query)));
  }
}
