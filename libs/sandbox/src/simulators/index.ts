import type { Simulator } from '../server/simulator.js';
import { exa } from './exa.js';
import { firecrawl } from './firecrawl.js';
import { tavily } from './tavily.js';

export const simulators: readonly Simulator[] = [tavily, exa, firecrawl];
