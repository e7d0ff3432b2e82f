import { formatUsd, type NanoUsd } from '@toolbooth/contracts';

export function code(text: string): string {
  return `\`${text}\``;
}

export function codeList(items: readonly string[]): string {
  return items.map(code).join(', ');
}

export function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows]
    .map(
      (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replaceAll('\n', ' ')).join(' | ')} |`,
    )
    .join('\n');
}

export function paragraphs(...blocks: string[]): string {
  return blocks.join('\n\n');
}

export function dollars(amount: NanoUsd): string {
  return `$${formatUsd(amount)}`;
}
