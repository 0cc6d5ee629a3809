import { messageOf, ZonegateError } from '../util/errors.js';
import { note } from './output.js';

const TRIES = 3;
const terminal = { output: process.stderr };

/** The passphrase of the user's key, from the environment or the terminal. */
export async function askPassphrase(isNew: boolean): Promise<string> {
  const given = process.env.ZONEGATE_PASSPHRASE;
  if (given) return given;
  if (!process.stdin.isTTY) {
    throw new ZonegateError(
      'invalid_request',
      'Signing needs your passphrase. Run this in a terminal, or set $ZONEGATE_PASSPHRASE',
    );
  }
  const { default: password } = await import('@inquirer/password');
  const message = isNew ? 'Choose a passphrase for your new signing key:' : 'Passphrase:';
  const passphrase = await password({ message, validate: (typed) => typed !== '' || 'It cannot be empty' }, terminal);
  if (isNew && passphrase !== (await password({ message: 'Once more:' }, terminal))) {
    throw new ZonegateError('invalid_request', 'The passphrases differ. No key was made');
  }
  return passphrase;
}

/** Opens something with the passphrase. A person who mistypes it is asked again. */
export async function withPassphrase<Opened>(open: (passphrase: string) => Promise<Opened>): Promise<Opened> {
  for (let tried = 1; ; tried++) {
    const passphrase = await askPassphrase(false);
    try {
      return await open(passphrase);
    } catch (error) {
      if (process.env.ZONEGATE_PASSPHRASE || tried === TRIES) throw error;
      note(messageOf(error));
    }
  }
}

/** Stops the command unless the person at the terminal agrees. A script has agreed by holding the passphrase. */
export async function confirmAtTerminal(message: string, ifNot = 'Nothing was signed'): Promise<void> {
  if (!process.stdin.isTTY) return;
  const { default: confirm } = await import('@inquirer/confirm');
  if (!(await confirm({ message, default: false }, terminal))) throw new ZonegateError('forbidden', ifNot);
}
