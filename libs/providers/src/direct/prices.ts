import { definePrices } from '../core/define-adapter.js';

export const { prices, defineAdapter, defineJobAdapter } = definePrices({ page: '0.0002', map: '0.0002' });
