/** A click or a key this soon after a control came was meant for what stood there before. */
const READING_MILLISECONDS = 400;

/** The controls that answer a call, sign or revoke. */
const WEIGHTY = '.answer :is(button, input), .terms button, dialog button:not([autofocus])';

const holds = new WeakMap<Element, { until: number; timer: number }>();

function hold(control: Element): void {
  clearTimeout(holds.get(control)?.timer);
  control.setAttribute('aria-disabled', 'true');
  const timer = setTimeout(() => control.removeAttribute('aria-disabled'), READING_MILLISECONDS);
  holds.set(control, { until: performance.now() + READING_MILLISECONDS, timer });
}

/** Call it when `part` comes onto the page. */
export function giveTimeToRead(part: Element): void {
  for (const control of part.querySelectorAll(WEIGHTY)) hold(control);
}

// A shortcut clicks too. A click that comes too soon starts the time anew, so that no run of clicks gets through.
addEventListener(
  'click',
  (event) => {
    const control = event.target instanceof Element && event.target.closest(WEIGHTY);
    if (!control || event.timeStamp >= (holds.get(control)?.until ?? 0)) return;
    event.preventDefault();
    event.stopPropagation();
    hold(control);
  },
  { capture: true },
);
