import type { Explanation, WaitingCall } from '../schema/explanation.js';
import { get, request } from './api.js';
import { button, type Child, destination, goTo, pathTo, showNotice } from './dom.js';
import { withKey } from './shortcuts.js';
import { mainValuesOf, withShortHost } from './wording.js';

export function pending(before?: string, limit?: string): Promise<{ approvals: WaitingCall[]; next?: string }> {
  return get(pathTo('approvals', { before, limit }));
}

/** The waiting call below this one in the queue, or else the first. */
export async function callAfter({ id, callHash }: Explanation): Promise<WaitingCall | undefined> {
  const otherIn = async (before?: string): Promise<WaitingCall | undefined> =>
    (await pending(before, '2')).approvals.find((call) => call.callHash !== callHash);
  return (await otherIn(id)) ?? otherIn();
}

/** Gives an answer, goes on to the next call, and says there what was answered. */
export async function answer(
  call: Explanation,
  verb: string,
  send: () => Promise<unknown>,
  isYes: boolean,
): Promise<void> {
  const page = location.hash;
  await send();
  // The answer stands even if the queue cannot be read.
  const next = await callAfter(call).catch(() => null);
  if (next && location.hash === page) await goTo(`decisions/${next.id}`);
  const [value] = mainValuesOf(call);
  showNotice(
    [
      `${verb}: ${call.tool}`,
      value && [' ', destination(withShortHost(value))],
      '.',
      next === undefined && ' Nothing else is waiting.',
    ],
    'good',
    isYes && withKey('u', takeBackButton(call.id)),
  );
}

/** Turns a yes into a no, and ends the grant that came with it. */
export function takeBackButton(id: string): HTMLButtonElement {
  return button('Take back', 'danger', async () => {
    const { approval } = await get<Explanation>(`decisions/${id}/explanation`);
    const refusal = await request('POST', `approvals/${id}/rejection`).then(
      () => undefined,
      (error: Error) => error,
    );
    if (approval?.grant) await request('DELETE', `grants/${approval.grant}`);
    const ofGrant: Child = approval?.grant && ' The grant that came with it is revoked.';
    if (refusal) return showNotice([refusal.message, '.', ofGrant], 'bad');
    await goTo(`decisions/${id}`);
    showNotice(['Taken back. The call now counts as rejected.', ofGrant]);
  });
}
