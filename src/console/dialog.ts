import { type Child, h } from './dom.js';
import { giveTimeToRead } from './reading-time.js';

/** Whether the user, having read `details`, chose the button named `yes`. */
export function ask(question: string, details: Child, yes: string, kind: string): Promise<boolean> {
  const choice = (label: string, attributes: Record<string, string | boolean>, answer: string): Child => {
    const control = h('button', { type: 'button', ...attributes }, label);
    control.addEventListener('click', ({ detail: clicks }) => clicks > 1 || dialog.close(answer));
    return control;
  };
  const dialog = h(
    'dialog',
    { 'aria-labelledby': 'question' },
    h('h2', { id: 'question' }, question),
    h('div', 'details', details),
    h('div', 'actions', choice('Cancel', { autofocus: true }, ''), choice(yes, { class: kind }, 'yes')),
  );
  document.body.append(dialog);
  dialog.showModal();
  // The buttons come after all the details, and the focus on Cancel has scrolled to them.
  dialog.scrollTop = 0;
  giveTimeToRead(dialog);
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue === 'yes');
    }),
  );
}

export function cancelDialog(): void {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close('');
}
