import supertest from 'supertest';
import { onTestFinished } from 'vitest';
import { startProvider } from '../../examples/team/provider.js';
import { generatePrivateKey, signerOf } from '../../src/auth/signer.js';

export const CLIENT_SECRET = 'a secret with + and %';

export const PEOPLE = {
  ann: { name: 'Ann Lee', email: 'ann@acme.example', email_verified: true, groups: ['sales'] },
  bob: { name: 'Bob Ray', email: 'bob@acme.example', email_verified: true },
};

/** A key that nobody has enrolled. */
export async function newSigner({ app }) {
  return signerOf(await generatePrivateKey(), app.verifier.audience, app.clock);
}

/** A new key, enrolled with `limits` on the signature of `by`. */
export async function enroll(sidecar, limits, by = sidecar.signer) {
  const signer = await newSigner(sidecar);
  const endorsement = await by.sign('zonegate-key+jwt', { enroll: signer.keyId, exp: 4e9, ...limits });
  await sidecar.app.keyring.enroll(signer.publicKey, 'more', endorsement);
  return signer;
}

export const grantBy = (signer, tool, sub = 'default', more = {}) =>
  signer.sign('zonegate-grant+jwt', { sub, tools: [tool], exp: 4e9, ...more });

/** Signs a draft from an explanation's `offer`. */
export const signOffer = ({ app }, signer, { claims, seconds }, more) =>
  signer.sign('zonegate-grant+jwt', { ...claims, exp: Math.floor(app.clock() / 1000) + seconds, ...more });

/** Makes one call as `agent`. */
export const callAs = ({ app }, agent, tool, args = {}, session = 'main') =>
  app.gate.check({ agent, session, tool, args });

/** Starts a provider for the current test, and names it to the sidecar. */
export async function withProvider(sidecar, { people = PEOPLE, client, settings, by = sidecar.signer, ...more } = {}) {
  const url = more.url ?? sidecar.url;
  const registration = { client_id: 'zonegate', client_secret: CLIENT_SECRET, redirect_uris: [`${url}/console`] };
  const { issuer, stop } = await startProvider(people, { ...registration, ...client }, settings);
  onTestFinished(stop);
  const terms = { issuer, clientId: 'zonegate', url, agents: ['people/{email}/*'], exp: 4e9, ...more };
  const provider = await by.sign('zonegate-provider+jwt', terms);
  await sidecar.admin.post('/v1/provider').send({ provider }).expect(201);
  return { issuer, terms, provider, stop };
}

const fromConsole = ({ url }, path) => supertest(url).post(`/v1/console/${path}`).set('origin', url);

export const beginSignIn = (sidecar) => fromConsole(sidecar, 'sign-ins');

export const finishSignIn = (sidecar, body) => fromConsole(sidecar, 'sign-ins/finish').send(body);

/** Goes to the provider as a browser would, and gives what it would come back with. */
export async function visitProvider(sidecar, person) {
  const { url, ticket } = (await beginSignIn(sidecar).expect(201)).body;
  const cookies = new Map();
  let next = new URL(url);
  while (next.pathname !== '/console') {
    if (next.pathname.startsWith('/interaction/')) next.searchParams.set('as', person);
    const response = await fetch(next, { redirect: 'manual', headers: { cookie: [...cookies.values()].join('; ') } });
    const page = await response.text();
    if (!response.headers.has('location')) throw new Error(page);
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split('=')[0], cookie.split(';')[0]);
    next = new URL(response.headers.get('location'), next);
  }
  return { ticket, query: next.search };
}

/** A person's session, with the key that it bound. */
export async function signIn(sidecar, person, finishAt = sidecar) {
  const signer = await newSigner(sidecar);
  const returned = await visitProvider(sidecar, person);
  const { body } = await finishSignIn(finishAt, { ...returned, keys: [signer.publicKey] }).expect(201);
  return { ...body, signer, api: sidecar.as(body.token) };
}
