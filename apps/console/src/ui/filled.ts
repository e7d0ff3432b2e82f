/** What a person filled in. A blank is null, which the API reads as "none". */
export class Filled {
  constructor(private readonly form: FormData) {}

  text(name: string): string {
    return this.all(name)[0]?.trim() ?? '';
  }

  optional(name: string): string | null {
    return this.text(name) || null;
  }

  number(name: string): number | null {
    return this.text(name) ? Number(this.text(name)) : null;
  }

  isChecked(name: string): boolean {
    return this.form.has(name);
  }

  all(name: string): string[] {
    return this.form.getAll(name).filter((value) => typeof value === 'string');
  }

  /** What was ticked in a list, or null if the box named `some <name>` that turns it on is not. */
  some(name: string): string[] | null {
    return this.isChecked(`some ${name}`) ? this.all(name) : null;
  }
}
