// The owner's chat client. It runs on OpenClaw's Node, and relays requests and events for the test that forked it.
const [sdk, url, token] = process.argv.slice(2);
const { GatewayClient } = await import(sdk);

const client = new GatewayClient({
  url,
  token,
  clientName: 'openclaw-tui',
  mode: 'ui',
  caps: ['approvals', 'plugin-approvals'],
  scopes: ['operator.admin', 'operator.approvals'],
  onHelloOk: () => process.send({ event: 'connected' }),
  onEvent: (event) => process.send(event),
  onConnectError: (error) => console.error(error.message),
});
client.start();
process.on('message', ({ method, params }) => client.request(method, params));
process.on('disconnect', () => process.exit());
