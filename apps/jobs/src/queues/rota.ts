/** Takes up to `count` of the oldest due tasks that belong to none of these organizations. */
export type Take<Task> = (count: number, passedOver: string[]) => Promise<Task[]>;

/** Lets organizations take turns, so that one with thousands of due tasks delays another's by one turn. */
export class Rota {
  private readonly hadTheirTurn = new Set<string>();

  constructor(private readonly tasksPerTurn: number) {}

  /** Gives one turn. It comes back empty only when nothing is due, apart from the tasks of `busy`. */
  async next<Task extends { organizationId: string }>(
    room: number,
    busy: string[],
    take: Take<Task>,
  ): Promise<Task[]> {
    const count = Math.min(room, this.tasksPerTurn);
    const passedOver = [...this.hadTheirTurn];
    const tasks = await take(count, [...busy, ...passedOver]);
    if (tasks.length < count) this.hadTheirTurn.clear();
    else for (const { organizationId } of tasks) this.hadTheirTurn.add(organizationId);
    return tasks.length === 0 && passedOver.length > 0 ? this.next(room, busy, take) : tasks;
  }
}
