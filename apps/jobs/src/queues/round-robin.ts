/** Fetches up to `count` of the oldest due tasks that belong to none of these organizations. */
type FetchTasks<Task> = (count: number, skipped: string[]) => Promise<Task[]>;

/** Lets organizations take turns, so that one with thousands of due tasks delays another's by one batch. */
export class RoundRobin {
  private readonly served = new Set<string>();

  /** Comes back empty only when nothing is due, apart from the tasks of the `busy` organizations. */
  async next<Task extends { organizationId: string }>(
    count: number,
    busy: string[],
    fetch: FetchTasks<Task>,
  ): Promise<Task[]> {
    const served = [...this.served];
    const tasks = await fetch(count, [...busy, ...served]);
    if (tasks.length < count) this.served.clear();
    else for (const { organizationId } of tasks) this.served.add(organizationId);
    return tasks.length === 0 && served.length > 0 ? this.next(count, busy, fetch) : tasks;
  }
}
