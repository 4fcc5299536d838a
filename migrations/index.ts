import { log } from './0001-log.js';
import { resources } from './0002-resources.js';
import { traffic } from './0003-traffic.js';
import { delivery } from './0004-delivery.js';
import { lookups } from './0005-lookups.js';
import { repairAndRetention } from './0006-repair-and-retention.js';
import { movements } from './0007-movements.js';
import { upgrades } from './0010-upgrades.js';

export const MIGRATIONS = [
  log,
  resources,
  traffic,
  delivery,
  lookups,
  repairAndRetention,
  movements,
  upgrades,
];
