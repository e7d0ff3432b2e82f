import { ToolboothError } from '@toolbooth/contracts';
import { StartupError } from '@toolbooth/service';
import { doctor } from './doctor.js';
import { migrate } from './migrate.js';
import { rotateMasterKey } from './rotate-master-key.js';
import { serve } from './serve.js';
import { signInLink } from './sign-in-link.js';
import { up } from './up.js';

export { VERSION } from '@toolbooth/contracts';

export const operatorCommands = [up, serve, migrate, signInLink, rotateMasterKey, doctor];

/** Those that are shown as a message, with no stack. */
export const operatorErrors = [StartupError, ToolboothError];
