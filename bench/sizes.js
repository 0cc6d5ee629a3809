import { percentile, show, timed } from './support/measure.js';
import { sourceCode } from './support/real-text.js';
import { randomSource, workspace } from './support/workload.js';
import { prepareStore, requests, startZonegate } from './support/zonegate.js';

const random = randomSource(11);
/** A rank below `bound`. Low ranks come most often, as words do in a language. */
const rank = (bound) => Math.floor(bound ** (random(1_000_000) / 1_000_000));
const word = () =>
  [...((rank(60_000) * 2_654_435_761) % 26 ** 6).toString(26)]
    .map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26)))
    .join('');
const words = (count) => Array.from({ length: count }, word).join(' ');
const sentence = () => `${words(6 + random(14)).replace(/^./, (first) => first.toUpperCase())}. `;
const hanzi = () => String.fromCharCode(0x4e00 + rank(4000));

function repeat(bytes, piece) {
  const pieces = [];
  for (let size = 0; size < bytes; size += Buffer.byteLength(JSON.stringify(pieces.at(-1)))) pieces.push(piece());
  return pieces;
}

export const RESULTS = {
  'source code': sourceCode,
  prose: (bytes) => repeat(bytes, () => sentence() + (random(6) ? '' : '\n')).join(''),
  HTML: (bytes) =>
    repeat(
      bytes,
      () =>
        `<div class="row"><p>${sentence()}${sentence()}<a href="https://${word()}.example/${word()}">${words(2)}</a></p></div>\n`,
    ).join(''),
  JSON: (bytes) =>
    repeat(bytes, () => ({
      id: random(1e9),
      sender: `${word()}@${word()}.example`,
      subject: words(4),
      body: sentence() + sentence(),
    })),
  Chinese: (bytes) => repeat(bytes, () => `${Array.from({ length: 8 + random(20) }, hanzi).join('')}。`).join(''),
  'one word': (bytes) => repeat(bytes, word).join(''),
};

export const { prose } = RESULTS;

const CALLS = {
  'mail body (kB)': [
    [10, 100, 1000],
    (size) => ['send_email', { to: 'ann0@acme.example', body: RESULTS.prose(size * 1000) }],
  ],
  recipients: [
    [5, 50, 500],
    (size) => ['send_email', { to: Array.from({ length: size }, () => `${word()}${random(1e6)}@acme.example`) }],
  ],
  'script (lines)': [
    [2, 20, 200],
    (size) => [
      'exec',
      { command: Array.from({ length: size }, () => `grep -n ${word()} src/${word()}.ts | head -5`).join('\n') },
    ],
  ],
};

/** Reports results of growing size, while another session keeps checking. */
export async function resultSizes() {
  const zonegate = await startZonegate(await prepareStore('results'));
  const rows = {};
  for (const [name, make] of Object.entries(RESULTS)) {
    rows[name] = {};
    const waits = [];
    for (const [label, bytes] of [
      ['warm-up', 1e5],
      ['100 kB', 1e5],
      ['1 MB', 1e6],
      ['10 MB', 1e7],
    ]) {
      const { call } = await zonegate.post('/v1/check', {
        session: 'reader',
        tool: 'web_fetch',
        args: { url: 'https://news.example/' },
      });
      const result = make(bytes);
      let isDone = false;
      const report = timed(() =>
        zonegate.post('/v1/events', { session: 'reader', type: 'tool_result', call, result }),
      ).finally(() => {
        isDone = true;
      });
      while (bytes === 1e7 && !isDone)
        waits.push(await timed(() => zonegate.post('/v1/check', requests[waits.length % requests.length])));
      const milliseconds = await report;
      if (label !== 'warm-up') rows[name][`${label}, MB/s`] = bytes / 1000 / milliseconds;
    }
    Object.assign(rows[name], {
      'checks meanwhile, p50 ms': percentile(waits, 0.5),
      'slowest ms': percentile(waits, 1),
    });
  }
  show('Reporting a tool result', rows);
  await zonegate.stop();
}

export async function callSizes() {
  const zonegate = await startZonegate(await prepareStore('calls'));
  const rows = {};
  for (const [name, [sizes, make]] of Object.entries(CALLS)) {
    const times = [];
    for (const size of sizes) {
      const samples = [];
      for (let sample = 0; sample < 15; sample++) {
        const [tool, args] = make(size);
        samples.push(
          await timed(() => zonegate.post('/v1/check', { session: 'session-0', tool, args, cwd: workspace })),
        );
      }
      times.push(percentile(samples, 0.5));
    }
    rows[`${name}: ${sizes.join(', ')}`] = { 'small ms': times[0], '×10 ms': times[1], '×100 ms': times[2] };
  }
  show('One large check', rows);
  await zonegate.stop();
}
