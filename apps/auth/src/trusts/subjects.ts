/** Whether every subject that `inner` matches is matched by `outer`. A subject is a pattern that matches itself. */
export function covers(outer: string, inner: string): boolean {
  return outer.endsWith('*') ? inner.startsWith(outer.slice(0, -1)) : outer === inner;
}

/** Every pattern that matches a subject, the longest match first. */
export function patternsMatching(subject: string): string[] {
  const patterns = [subject];
  for (let end = subject.length; end >= 0; end--) {
    const start = subject.slice(0, end);
    if (start.isWellFormed()) patterns.push(`${start}*`);
  }
  return patterns;
}
