import { displayName, emailAddress } from '@toolbooth/contracts';
import { z } from 'zod';
import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from '../people/passwords.js';

/** A field that answers any fault with one sentence for the person who typed it. */
export function explained<Value>(schema: z.ZodType<Value>, message: string): z.ZodType<Value> {
  return z
    .unknown()
    .optional()
    .transform((written, context) => {
      const parsed = schema.safeParse(written);
      if (!parsed.success) context.addIssue({ code: 'custom', message });
      return parsed.data as Value;
    });
}

const email = explained(emailAddress, 'Enter an email address, such as name@example.com.');
const password = explained(z.string().min(1).max(LONGEST_PASSWORD), 'Enter your password.');
const newPassword = explained(
  z.string().min(SHORTEST_PASSWORD).max(LONGEST_PASSWORD),
  `Choose a password of ${SHORTEST_PASSWORD} to ${LONGEST_PASSWORD} characters.`,
);

export const emptyForm = z.object({});
export const signInForm = z.object({ email, password });
export const forgotForm = z.object({ email });
export const newPasswordForm = z.object({ password: newPassword });
export const changePasswordForm = z.object({ current_password: password, password: newPassword });
export const signUpForm = z.object({
  email,
  password: newPassword,
  organization: explained(displayName, 'Name your organization, in up to 100 characters.'),
});
