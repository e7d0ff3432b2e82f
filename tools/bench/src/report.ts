export function figure(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString('en-US') : value.toFixed(value >= 10 ? 1 : 2);
}

export function printTable(title: string, headings: string[], rows: (string | number)[][]): void {
  const lines = [headings, headings.map(() => '---'), ...rows].map(
    (cells) => `| ${cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)).join(' | ')} |`,
  );
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}

/** A bar for each figure, readable on a light page and on a dark one. */
export function barChart(title: string, bars: { name: string; value: number; isOurs: boolean }[]): string {
  const longest = Math.max(...bars.map(({ value }) => value));
  const rows = bars.map(({ name, value, isOurs }, index) => {
    const [y, width] = [40 + index * 30, Math.round((value / longest) * 420)];
    return `<text x="200" y="${y + 14}" text-anchor="end">${name}</text><rect x="210" y="${y}" width="${width}" height="20" rx="3" fill="${isOurs ? '#6366f1' : '#a8b0bd'}"/><text x="${218 + width}" y="${y + 14}">${figure(value)}</text>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 ${50 + bars.length * 30}" width="700" font-family="system-ui, sans-serif" font-size="13" fill="#788190">\n<text x="210" y="22" font-weight="600">${title}</text>\n${rows.join('\n')}\n</svg>\n`;
}
