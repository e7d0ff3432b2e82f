import MarkdownIt from 'markdown-it';

const parser = new MarkdownIt({ html: true });
type Token = ReturnType<typeof parser.parse>[number];

const SEPARATORS: Partial<Record<string, string>> = {
  softbreak: '\n',
  hardbreak: '\n',
  heading_close: '\n\n',
  bullet_list_close: '\n',
  ordered_list_close: '\n',
  th_close: '\t',
  td_close: '\t',
  tr_close: '\n',
  table_close: '\n',
};

/**
 * Markdown without its markup. Parsing is slow beside the rest of a call, so it stops once it has
 * more than `neededChars`; only a shorter answer is sure to be the whole text.
 */
export function toPlainText(markdown: string, neededChars: number): string {
  for (let readChars = 2 * neededChars + 1000; ; readChars *= 4) {
    const lineEnd = markdown.indexOf('\n', readChars);
    const head = lineEnd === -1 ? markdown : markdown.slice(0, lineEnd);
    const text = textOf(parser.parse(head, {})).replaceAll('\t\n', '\n').trim();
    if (lineEnd === -1 || text.length > neededChars) return text;
  }
}

function textOf(tokens: Token[]): string {
  return tokens.map(tokenText).join('');
}

function tokenText(token: Token): string {
  if (token.children) return textOf(token.children);
  switch (token.type) {
    case 'paragraph_close':
      return token.hidden ? '\n' : '\n\n';
    case 'list_item_open':
      return token.info ? `${token.info}. ` : '- ';
    case 'fence':
    case 'code_block':
      return `${token.content}\n`;
    case 'html_inline':
      return token.content.startsWith('<br') ? ' ' : '';
    case 'html_block':
      return `${parser.utils.unescapeAll(token.content.replace(/<[^<>]*>/g, ' ')).trim()}\n\n`;
    default:
      return SEPARATORS[token.type] ?? token.content;
  }
}
