/** Whether the process has been told to stop. */
export class Lifecycle {
  draining = false;
}
