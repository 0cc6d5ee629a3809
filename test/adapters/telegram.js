import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';

/** As much of Telegram's Bot API as a chat needs, on loopback. `replies` gathers the text that the bot sends. */
export async function fakeTelegram() {
  const updates = [];
  const replies = [];
  let count = 0;
  const messageIn = (id, fields) => ({
    message_id: ++count,
    date: Math.floor(Date.now() / 1000),
    chat: { id: Number(id), type: 'private' },
    ...fields,
  });
  const reply = ({ chat_id, text }) => replies.push(text) && messageIn(chat_id, { text });
  const methods = {
    getMe: () => ({ id: 9, is_bot: true, first_name: 'Bot', username: 'test_bot' }),
    getWebhookInfo: () => ({ url: '' }),
    getUpdates: ({ offset = 0 }) => sleep(250).then(() => updates.filter(({ update_id }) => update_id >= offset)),
    sendMessage: reply,
    editMessageText: reply,
  };
  const server = createServer(async (request, response) => {
    const params = JSON.parse((await text(request)) || '{}');
    const result = (await methods[request.url.split('/').at(-1)]?.(params)) ?? true;
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ ok: true, result }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');

  function write(id, text, more) {
    const message = messageIn(id, { from: { id, is_bot: false, first_name: 'Someone' }, text, ...more });
    updates.push({ update_id: count, message });
    return message;
  }
  return { apiRoot: `http://127.0.0.1:${server.address().port}`, write, replies };
}
