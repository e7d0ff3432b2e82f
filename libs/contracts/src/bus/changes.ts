/**
 * One beat of a numbered change feed: the topics touched by the changes numbered `after + 1` to `upTo`.
 * A beat with no change in it is a heartbeat.
 */
export interface Changes {
  after: number;
  upTo: number;
  topics: string[];
}

/** The topic that voids every cached entry. */
export const EVERY_TOPIC = '*';
