import { Connection, type ConnectionOptions } from './connection.js';
import { Session, type SessionOptions } from './session.js';

export type ClientOptions = ConnectionOptions;

/**
 * A host's line to the sidecar. Make one for each process.
 *
 * @example
 * const session = new Zonegate().session('chat-42');
 * await session.userMessage('Mail the report to ann@acme.example');
 * const send = session.guard('send_email', sendEmail);
 * await send({ to: 'ann@acme.example', body: report });
 */
export class Zonegate {
  readonly connection: Connection;

  constructor(options: ClientOptions = {}) {
    this.connection = new Connection(options);
  }

  /** One conversation. Sessions need no opening, and the same name always means the same session. */
  session(name: string, options: SessionOptions = {}): Session {
    return new Session(this.connection, name, options);
  }
}
