import { endSession, get, keepSession, request, type Session, session, whySignedOut } from './api.js';
import { button, type Child, command, h, heading, showNotice } from './dom.js';
import { bindKey } from './key.js';

const TICKET = 'zonegate-sign-in';

/** Opens a session if the address holds a link, or the provider's answer. Neither stays in the browser's history. */
export async function signInFromAddress(): Promise<void> {
  await redeemAddress().catch(({ message }: Error) => {
    if (session()) showNotice(`${asSentence(message)} This tab keeps the session that it had.`, 'bad');
    else endSession(message);
  });
}

function asSentence(text: string): string {
  return text.replace(/(?<=[^.?])$/, '.');
}

async function redeemAddress(): Promise<void> {
  const { hash, search: query } = location;
  if (hash.startsWith('#link=')) {
    history.replaceState(null, '', '#/approvals');
    keepSession(await request('POST', 'console/sessions', { link: hash.slice('#link='.length) }));
  } else if (new URLSearchParams(query).has('state')) {
    const begun: { ticket: string; page: string } | null = JSON.parse(sessionStorage.getItem(TICKET) ?? 'null');
    sessionStorage.removeItem(TICKET);
    history.replaceState(null, '', `/console${begun?.page ?? ''}`);
    if (!begun) throw new Error('That sign-in did not start in this tab');
    const { ticket } = begun;
    keepSession(await bindKey((keys) => request<Session>('POST', 'console/sign-ins/finish', { ticket, query, keys })));
  }
}

async function goToProvider(): Promise<void> {
  const { url, ticket } = await request<{ url: string; ticket: string }>('POST', 'console/sign-ins');
  sessionStorage.setItem(TICKET, JSON.stringify({ ticket, page: location.hash }));
  location.assign(url);
}

export async function signedOutView(): Promise<Child> {
  const { url } = await get<{ url?: string }>('console/provider');
  const cause = whySignedOut() && [h('strong', 'cause', asSentence(whySignedOut())), ' '];
  if (url === undefined) {
    const title = heading('Open the console from your terminal', cause, 'This command makes a link that works once.');
    return h('div', 'gate', title, command('zonegate console'));
  }
  return h(
    'div',
    'gate',
    heading('Sign in to the console', cause, "Use your company's account. You will see your own agents."),
    // The provider sends people back to one address, and the ticket has to be there.
    url === location.origin
      ? button('Sign in', 'primary', goToProvider)
      : h('a', { class: 'button primary', href: `${url}/console${location.hash}` }, `Go to ${url}`),
  );
}
