import MarkdownIt from 'markdown-it';

const parser = new MarkdownIt({ html: true });
type Token = ReturnType<typeof parser.parse>[number];

/** Markup that a cut leaves open reads as text, so this much at the end is not relied on. */
const UNFINISHED_MARKUP_CHARS = 1000;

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
  const safeChars = neededChars + UNFINISHED_MARKUP_CHARS;
  for (let readChars = 2 * safeChars; ; readChars *= 4) {
    const toSpace = markdown.slice(readChars).search(/\s/);
    const head = toSpace === -1 ? markdown : markdown.slice(0, readChars + toSpace);
    const text = textOf(parser.parse(head, {})).replaceAll('\t\n', '\n').trim();
    if (toSpace === -1 || text.length > safeChars) return text;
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
