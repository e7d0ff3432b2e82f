/** Below this, structure is given up and a value goes on as its JSON text. */
const LEAST_ROOM = 600;
/** Each level leaves this share of its room for its own brackets and keys, which also bounds the depth. */
const SHARE_PASSED_DOWN = 0.95;

interface Piece<Value> {
  value: Value;
  size: number;
}
type Member = [key: string, value: unknown];

/**
 * Splits a JSON value into parts of its own shape, each at most `room` characters as JSON. Lists go on item by
 * item and texts where they left off. An object's short scalars (a page's url and title) are on each of its parts.
 */
export function splitJson(value: unknown, room: number): unknown[] {
  if (sizeOf(value, room) <= room) return [value];
  if (typeof value === 'string') return splitText(value, room);
  if (room < LEAST_ROOM || typeof value !== 'object' || value === null)
    return splitText(JSON.stringify(value), room);
  return Array.isArray(value) ? splitList(value, room) : splitObject(value, room);
}

function splitList(items: unknown[], room: number): unknown[][] {
  const parts = items.flatMap((item) => splitJson(item, room * SHARE_PASSED_DOWN));
  return pack(
    parts.map((value) => ({ value, size: sizeOf(value) + 1 })),
    room - 2,
  );
}

function splitObject(object: object, room: number): object[] {
  const labels: Member[] = [];
  const others: Piece<Member>[] = [];
  let roomLeft = room - 2;
  for (const member of Object.entries(object).map((each) => toPiece(each, room))) {
    const isLabel = isScalar(member.value[1]) && roomLeft - member.size > room * 0.85;
    if (!isLabel) others.push(member);
    else {
      labels.push(member.value);
      roomLeft -= member.size;
    }
  }

  // Whatever is small goes first, and shares the first page with the start of what is large.
  const small = others.filter(({ size }) => size < room / 10);
  const reserved = Math.min(
    room / 10,
    small.reduce((total, { size }) => total + size, 0),
  );
  const large = others
    .filter(({ size }) => size >= room / 10)
    .flatMap(({ value: [key, value] }) => {
      const roomInside = Math.max(roomLeft * SHARE_PASSED_DOWN - reserved - sizeOf(key), LEAST_ROOM / 2);
      return splitJson(value, roomInside).map((part) => toPiece([key, part], room));
    });
  const repeatsKey = (page: Member[], [key]: Member): boolean => page.at(-1)?.[0] === key;
  return pack([...small, ...large], roomLeft, repeatsKey).map((members) =>
    Object.fromEntries([...labels, ...members]),
  );
}

function splitText(text: string, room: number): string[] {
  const parts: string[] = [];
  for (let start = 0; start < text.length;) {
    let length = Math.min(Math.floor(room), text.length - start);
    for (let size; (size = sizeOf(text.slice(start, start + length))) > room - 6;)
      length = Math.floor((length * (room - 6)) / size);
    // Never between the halves of a surrogate pair.
    if ((text.codePointAt(start + length - 1) ?? 0) > 0xffff) length++;
    parts.push(text.slice(start, start + length));
    start += length;
  }
  return parts;
}

function pack<Value>(
  pieces: Piece<Value>[],
  room: number,
  clashes?: (page: Value[], next: Value) => boolean,
): Value[][] {
  const pages: Value[][] = [];
  let page: Value[] = [];
  let used = Infinity;
  for (const { value, size } of pieces) {
    if (used + size > room || clashes?.(page, value)) {
      pages.push((page = []));
      used = 0;
    }
    page.push(value);
    used += size;
  }
  return pages;
}

function toPiece(member: Member, room: number): Piece<Member> {
  return { value: member, size: sizeOf(member, room) };
}

function isScalar(value: unknown): boolean {
  return typeof value !== 'object' || value === null;
}

/** Its length as JSON, or Infinity if a text in it is past `most`: that spares writing a long one to measure it. */
function sizeOf(value: unknown, most = Infinity): number {
  return holdsTextPast(most, value) ? Infinity : JSON.stringify(value).length;
}

function holdsTextPast(most: number, value: unknown, levels = 3): boolean {
  if (typeof value === 'string') return value.length > most;
  return (
    levels > 0 &&
    !isScalar(value) &&
    Object.values(value as object).some((member) => holdsTextPast(most, member, levels - 1))
  );
}
