import { reply, type Reply } from '../server/simulator.js';

export const googleError = (code: number, status: string, message: string, detail?: object): Reply =>
  reply(code, { error: { code, message, status, details: detail && [detail] } });

export const badGoogleKey = googleError(
  400,
  'INVALID_ARGUMENT',
  'API key not valid. Please pass a valid API key.',
  {
    '@type': 'type.googleapis.com/google.rpc.ErrorInfo',
    reason: 'API_KEY_INVALID',
  },
);

export const noGoogleKey = googleError(403, 'PERMISSION_DENIED', 'This method needs an API key.');

export const googleOutage = googleError(503, 'UNAVAILABLE', 'The service is currently unavailable.');
