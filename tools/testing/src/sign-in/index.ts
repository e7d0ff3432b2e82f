export * from './document-publisher.js';
export * from './identity-provider.js';
export * from './oauth-app.js';
export * from './visitor.js';
