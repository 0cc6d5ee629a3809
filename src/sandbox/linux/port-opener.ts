// Runs in a session's network namespace. It opens each port that the manager names, and hands over the listening
// socket. A socket stays in the namespace where it was made, so the manager can then answer commands from outside.
import { createServer } from 'node:net';

process.on('message', (port: number) => {
  const server = createServer();
  server.once('error', () => process.send?.(port));
  server.listen(port, '127.0.0.1', () => process.send?.(port, server, () => server.close()));
});
