export const useCases = {
  trading: { name: 'Trading', description: 'Prices, market data and trends to base trades on.' },
  research: { name: 'Research', description: 'Finding sources, reading them and summing them up.' },
  writing: { name: 'Writing', description: 'Drafting, editing and translating text.' },
  coding: { name: 'Coding', description: 'Looking up documentation and code while building software.' },
  marketing: {
    name: 'Marketing',
    description: 'Making campaign material and following what audiences want.',
  },
  sales: { name: 'Sales', description: 'Learning about prospects, their people and their competitors.' },
  support: { name: 'Customer support', description: 'Finding answers and writing replies for customers.' },
  analytics: { name: 'Analytics', description: 'Gathering data to analyse and report on.' },
  design: { name: 'Design', description: 'Making images and trying out visual ideas.' },
  operations: { name: 'Operations', description: 'Automating routine work and watching for changes.' },
} as const;

export type UseCase = keyof typeof useCases;

export function isUseCase(slug: string): slug is UseCase {
  return Object.hasOwn(useCases, slug);
}
