const WIDTH = 30;
const REDRAW_MS = 100;

export interface Progress {
  show(done: number): void;
  clear(): void;
}

/** A bar on standard error, if that is a terminal. Short work ends before it is drawn. */
export function progressBar(label: string, total: number, isWanted = true): Progress {
  let drawnAt = performance.now();
  const draw = (text: string): void =>
    void (isWanted && process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`));
  return {
    show(done) {
      if (performance.now() - drawnAt < REDRAW_MS) return;
      drawnAt = performance.now();
      const share = Math.min(1, done / Math.max(1, total));
      draw(`${label} [${'#'.repeat(share * WIDTH).padEnd(WIDTH, '-')}] ${Math.floor(share * 100)}%`);
    },
    clear: () => draw(''),
  };
}
