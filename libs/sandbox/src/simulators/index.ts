import type { Simulator } from '../server/simulator.js';
import { exa } from './exa.js';
import { firecrawl } from './firecrawl.js';
import { parallel } from './parallel.js';
import { tavily } from './tavily.js';
import { tinyfish } from './tinyfish.js';
import { treg } from './treg/index.js';

export const simulators: readonly Simulator[] = [tavily, exa, firecrawl, parallel, tinyfish, treg];
