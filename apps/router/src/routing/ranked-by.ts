/** Puts the items that `order` names first, in that order. The rest follow as they were. */
export function rankedBy<Item>(
  items: Item[],
  order: string[],
  isNamed: (item: Item, id: string) => boolean,
): Item[] {
  const rankOf = (item: Item): number => {
    const rank = order.findIndex((id) => isNamed(item, id));
    return rank === -1 ? order.length : rank;
  };
  return items.toSorted((one, other) => rankOf(one) - rankOf(other));
}
