import { headingLevel } from '../tree.js';
import type { Block, Section } from './outline.js';
import { type PageFacts, pageKinds, signsOfKinds } from './page-kind.js';
import { roles } from './roles.js';

/** One measure of a block. The model knows each by its name. */
type Signal = (block: Block) => number;

const NEIGHBOURS = 4;
const OPENING_CHARS = 40;
const MAX_STRUCTURED_CHARS = 50_000;

const PRICE = /\p{Sc}\s?\d|\d\s?\p{Sc}/u;
const SITE_TALK =
  /\b(?:cookies?|privacy|terms of|rights reserved|subscribe|newsletter|sign (?:up|in)|log ?in|share|follow us|read more|learn more|add to|cart|shop now|view all|contact us|affiliate|javascript|browser|shipping|returns)\b|©/i;
const SIDE_HEADING =
  /related|also (?:like|read|bought|viewed)|you m(?:ay|ight)|more (?:from|like|stories|articles|posts)|recommended|similar|popular|trending|recent|latest|read (?:next|more)|keep reading|about the author|newsletter|subscribe|comments?\b|leave a/i;
const OPINION_HEADING = /reviews\b|testimonials|(?:customers|clients|people) (?:are )?say/i;

/** Every signal, ready to measure the blocks of one page. */
export function signalsOf(page: PageFacts): Record<string, Signal> {
  const measures = measure(page);
  return {
    ...ofText(page),
    ...ofPlace(page, measures),
    ...ofSurroundings(page, measures),
    ...ofPage(page, measures),
  };
}

interface Measures {
  /** The share of the page's prose that a section holds. */
  share: (section: Section) => number;
  /** The share of the page's prose that comes before a block. */
  before: (index: number) => number;
  /** The section with the most prose right inside it: the body of an article. */
  core: Section;
  headline: Block | undefined;
  /** For each block, the heading that it stands under. */
  headings: (Block | undefined)[];
}

function measure(page: PageFacts): Measures {
  const { root, sections, blocks } = page.outline;
  const total = root.prose || 1;
  let sum = 0;
  const sums = [0, ...blocks.map(({ prose }) => (sum += prose))];

  const gathered = new Map<Section, number>();
  for (const block of blocks) {
    let holder = block.prose > 0 ? groupOf(block) : undefined;
    for (let weight = 1; holder && weight > 0.2; weight /= 2, holder = groupOf(holder))
      gathered.set(holder, (gathered.get(holder) ?? 0) + block.prose * weight);
  }
  const worth = (section: Section): number => (gathered.get(section) ?? 0) * (1 - linkShare(section));
  const core = sections.reduce((best, section) => (worth(section) > worth(best) ? section : best), root);

  let heading: Block | undefined;
  return {
    share: ({ prose }) => prose / total,
    before: (index) => (sums[index] ?? 0) / total,
    core,
    headline: headlineOf(page),
    headings: blocks.map((block) => (heading = headingLevel(block.element) > 0 ? block : heading)),
  };
}

function ofText({ outline, metadata, data }: PageFacts): Record<string, Signal> {
  const copies = Map.groupBy(outline.blocks, ({ text }) => text);
  const summary = `${metadata.title ?? ''} ${metadata.description ?? ''}`;
  const topic = new Set(wordsOf(summary));
  const structured = data.texts.join(' ').slice(0, MAX_STRUCTURED_CHARS);
  const opensAsIn =
    (source: string): Signal =>
    ({ text, chars }) =>
      Number(chars > 20 && source.includes(text.slice(0, OPENING_CHARS)));
  return {
    chars: ({ chars }) => chars,
    links: linkShare,
    isLink: ({ isLink }) => Number(isLink),
    heading: ({ element }) => headingLevel(element),
    isParagraph: ({ element }) => Number(element.tag === 'p'),
    isItem: ({ element, parent }) => Number(element.tag === 'li' || parent?.element.tag === 'li'),
    isCodeOrTable: ({ element }) => Number(element.tag === 'pre' || element.tag === 'table'),
    hasClass: ({ element }) => Number(element.attributes.class !== undefined),
    endsSentence: ({ text }) => Number(/[.!?:。”"]/.test(text.at(-1) ?? '')),
    isCutShort: ({ text }) => Number(/\.\.\.|…/.test(text.slice(-16))),
    hasPrice: (block) => Number(hasPrice(block)),
    isSiteTalk: ({ text }) => Number(SITE_TALK.test(text.slice(0, 200))),
    hasControl: ({ innerRoles }) => Number(innerRoles.includes('button') || innerRoles.includes('hidden')),
    hasByline: ({ innerRoles }) => Number(innerRoles.includes('byline') || innerRoles.includes('author')),
    copies: ({ text }) => copies.get(text)?.length ?? 1,
    isRepeat: (block) => Number(copies.get(block.text)?.[0] !== block),
    topicWords: ({ text }) => wordsOf(text.slice(0, 200)).filter((word) => topic.has(word)).length,
    inSummary: opensAsIn(summary),
    inStructuredData: opensAsIn(structured),
  };
}

function ofPlace({ outline: { blocks } }: PageFacts, measures: Measures): Record<string, Signal> {
  const { core, headline, headings } = measures;
  const sharedWith =
    (other: Section | undefined): Signal =>
    (block) =>
      other ? measures.share(commonSection(block, other)) : -1;
  const headingIs =
    (pattern: RegExp): Signal =>
    ({ start }) =>
      Number(pattern.test(headings[start]?.text.slice(0, 60) ?? ''));
  const byRole = roles.map((role): [string, Signal] => [
    `in ${role}`,
    // A role that nearly the whole page has says little.
    ({ around }) => (around[role] ? 1.01 - measures.share(around[role]) : 0),
  ]);
  return {
    position: ({ start }) => start / blocks.length,
    proseBefore: ({ start }) => measures.before(start),
    blocksFromHeadline: ({ start }) => (headline ? start - headline.start : 1e4),
    proseFromHeadline: ({ start }) =>
      headline ? measures.before(start) - measures.before(headline.start) : 2,
    charsFromHeadline: ({ start }) =>
      headline
        ? ((measures.before(start) - measures.before(headline.start)) * core.prose) /
          (measures.share(core) || 1)
        : -1e4,
    sharedWithHeadline: sharedWith(headline),
    blocksFromCore: ({ start }) => Math.min(0, start - core.start) + Math.max(0, start + 1 - core.end),
    sharedWithCore: sharedWith(core),
    joinsCoreBeforeHeadline: (block) =>
      headline ? Math.sign(sizeOf(commonSection(block, core)) - sizeOf(commonSection(headline, core))) : 2,
    blocksFromHeading: ({ start }) => start - (headings[start]?.start ?? -1e3),
    underHeadingLevel: ({ start }) => (headings[start] ? headingLevel(headings[start].element) : 0),
    underLinkedHeading: ({ start }) => (headings[start] ? linkShare(headings[start]) : 0),
    underSideHeading: headingIs(SIDE_HEADING),
    underOpinionHeading: headingIs(OPINION_HEADING),
    ...Object.fromEntries(byRole),
  };
}

function ofSurroundings(
  { outline: { blocks, root, sections } }: PageFacts,
  measures: Measures,
): Record<string, Signal> {
  const groups = blocks.map((block) => {
    const near = groupOf(block) ?? root;
    const middle = groupOf(near) ?? root;
    return { near, middle, far: groupOf(middle) ?? root };
  });
  const byGroup = (['near', 'middle', 'far'] as const).flatMap((reach) => {
    const of =
      (measureOf: (group: Section) => number): Signal =>
      ({ start }) =>
        measureOf(groups[start]?.[reach] ?? root);
    return Object.entries({
      [`${reach} share`]: of(measures.share),
      [`${reach} links`]: of(linkShare),
      [`${reach} blocks`]: of(sizeOf),
      [`${reach} charsPerBlock`]: of((group) => group.chars / sizeOf(group)),
    });
  });
  const repeated = inherit<Section | undefined>(sections, undefined, (section, outer) => {
    const repeats = section.alike > 1 && sizeOf(section) > 1 && measures.share(section) < 0.5;
    // Two alike inside a card are its columns.
    return repeats && (!outer || section.alike > 2) ? section : outer;
  });
  const titled = inherit(sections, 0, (section, outer) => {
    const opening = blocks
      .slice(section.start, Math.min(section.end, section.start + 3))
      .find(({ chars }) => chars > 0);
    const title = opening && opening.chars < 60 && measures.share(section) < 0.8 ? opening.text : '';
    return outer || 1 + [SIDE_HEADING, OPINION_HEADING].findIndex((pattern) => pattern.test(title));
  });
  const ofRepeated =
    (measureOf: (item: Section) => number): Signal =>
    (block) => {
      const item = repeated.get(block);
      return item ? measureOf(item) : -1;
    };
  const nearby =
    (from: number, to: number, measureOf: Signal): Signal =>
    ({ start }) =>
      blocks
        .slice(Math.max(0, start + from), Math.max(0, start + to))
        .reduce((sum, block) => sum + measureOf(block), 0);
  return {
    ...Object.fromEntries(byGroup),
    alike: ({ alike }) => alike,
    repeats: ofRepeated(({ alike }) => alike),
    repeatedLinks: ofRepeated(linkShare),
    repeatedChars: ofRepeated(({ chars }) => chars),
    repeatedShare: ofRepeated(({ parent }) => (parent?.chars ?? 0) / root.chars),
    sideTitle: (block) => titled.get(block) ?? 0,
    proseJustBefore: nearby(-NEIGHBOURS, 0, ({ prose }) => prose),
    proseJustAfter: nearby(1, 1 + NEIGHBOURS, ({ prose }) => prose),
    linksNearby: nearby(-NEIGHBOURS, 1 + NEIGHBOURS, linkShare),
  };
}

function ofPage(page: PageFacts, { core, share, headline }: Measures): Record<string, Signal> {
  const { root, blocks } = page.outline;
  const signs = signsOfKinds(page);
  const constants: Record<string, number> = {
    ...Object.fromEntries(pageKinds.map((kind) => [`page ${kind}`, signs[kind]])),
    'page prose': root.prose,
    'page coreShare': share(core),
    'page coreLinks': linkShare(core),
    'page coreAfterHeadline': headline ? core.start - headline.start : 1e4,
    'page prices': blocks.filter(hasPrice).length,
    'page hasMain': Number(blocks.some(({ around }) => around.main)),
    'page replyShare': blocks.reduce((sum, block) => sum + (block.around.reply ? share(block) : 0), 0),
  };
  return Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, () => value]));
}

export function headlineOf({ outline: { blocks }, metadata }: PageFacts): Block | undefined {
  const title = `${metadata.title ?? ''} ${metadata.tags.get('og:title') ?? ''}`;
  const firstLevel = blocks.filter(({ element, chars }) => chars > 0 && headingLevel(element) === 1);
  const namesPage = ({ text, chars, element }: Block): boolean =>
    chars > 12 && headingLevel(element) > 0 && title.includes(text);
  return firstLevel.find(namesPage) ?? firstLevel[0] ?? blocks.find(namesPage);
}

export function hasPrice({ text }: Block): boolean {
  return PRICE.test(text.slice(0, 100));
}

export function linkShare({ chars, linkChars }: Section): number {
  return chars === 0 ? 0 : linkChars / chars;
}

/** The nearest section that has more text than this one. Those between only wrap it. */
export function groupOf(section: Section): Section | undefined {
  let group = section.parent;
  while (group?.chars === section.chars) group = group.parent;
  return group;
}

/** A value for each section, made from that of the section around it. */
function inherit<Value>(
  sections: Section[],
  outermost: Value,
  valueOf: (section: Section, outer: Value) => Value,
): Map<Section | undefined, Value> {
  const values = new Map<Section | undefined, Value>();
  for (const section of sections)
    values.set(section, valueOf(section, values.get(section.parent) ?? outermost));
  return values;
}

function commonSection(one: Section, other: Section): Section {
  let common = one;
  while (common.parent && (common.start > other.start || common.end < other.end)) common = common.parent;
  return common;
}

function sizeOf({ start, end }: Section): number {
  return end - start;
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/\p{L}{4,}/gu) ?? [];
}
