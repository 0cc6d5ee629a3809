import { Argument, type Command, Option } from 'commander';
import { duration, jsonOption, repeated, wholeNumber } from '../options.js';

const PATH = `
From an idea to a live policy:
  zonegate policy init policy
  zonegate policy test policy
  zonegate policy build policy --out policy.tar.gz
  zonegate policy replay policy.tar.gz --since 7d
  zonegate policy push policy.tar.gz

A <bundle> is a built file, a policy folder, a version number, or "active".`;

const author = () => import('./policy-author.js');
const ship = () => import('./policy-ship.js');
const inspect = () => import('./policy-inspect.js');

export function register(program: Command): void {
  const policy = program
    .command('policy')
    .description('write, test, sign and roll back policy')
    .addHelpText('after', PATH);
  policy
    .command('init <dir>')
    .description('start a policy: two rules, their tests, a declaration and scenarios')
    .action(async (dir) => (await author()).init(dir));
  policy
    .command('test <dir>')
    .description('run its Rego tests, and its scenarios on the Wasm that will ship')
    .addOption(jsonOption())
    .action(async (dir, options) => (await author()).test(dir, options));
  policy
    .command('build <dir>')
    .description('check it, compile it into one file, and print its revision')
    .requiredOption('--out <file>', 'where to write the OPA bundle; a .json name gives JSON')
    .action(async (dir, options) => (await author()).build(dir, options));
  policy
    .command('replay <bundle>')
    .description('say which recorded decisions a bundle would change, and why')
    .addOption(new Option('--since <duration>', 'how far back').argParser(duration).default(duration('7d'), '7d'))
    .option('--agent <name>', 'only this agent')
    .option('--tool <name>', 'only this tool')
    .option('--fail-on-allow', 'exit with 1 unless every recorded refusal surely stays one')
    .option('--accept <ids>', 'decisions that may become allowed, separated by commas (repeatable)', repeated)
    .addOption(jsonOption())
    .action(async (name, options) => (await import('./policy-replay.js')).replay(name, options));
  policy
    .command('push <bundle>')
    .description('sign a bundle and activate it')
    .addOption(jsonOption())
    .action(async (name, options) => (await ship()).push(name, options));
  policy
    .command('sign <bundle>')
    .description('sign a bundle into a file, to serve from a URL or to push elsewhere')
    .requiredOption('--out <file>', 'where to write the signed OPA bundle; a .json name gives JSON')
    .option('--audience <url>', "the URL that sidecars follow, or another deployment's audience (repeatable)", repeated)
    .option('--version <n>', 'its version (default: above the active one, and the one in --out)', wholeNumber(1))
    .action(async (name, options) => (await ship()).sign(name, options));
  policy
    .command('rollback')
    .argument('<version>', '0 is the policy that ships with Zonegate', wholeNumber(0))
    .description('sign an earlier version anew, and activate it')
    .addOption(jsonOption())
    .action(async (version, options) => (await ship()).push(String(version), options));
  policy
    .command('mode')
    .addArgument(new Argument('<mode>').choices(['enforce', 'observe']))
    .description('sign the active bundle anew, with another mode')
    .option('--agent <name>', 'only for this agent (repeatable)', repeated)
    .option('--rule <code>', 'only for your rules with this code (repeatable)', repeated)
    .addOption(jsonOption())
    .action(async (mode, options) => (await ship()).setMode(mode, options));
  policy
    .command('status')
    .description('show the active policy')
    .addOption(jsonOption())
    .action(async (options) => (await inspect()).status(options));
  policy
    .command('log')
    .description('list the versions, newest first')
    .option('--limit <n>', 'how many (default: 50)', wholeNumber(1, 1000))
    .option('--before <version>', 'only versions below this one', wholeNumber(1))
    .addOption(jsonOption())
    .action(async (options) => (await inspect()).log(options));
  policy
    .command('diff <bundle> [bundle]')
    .description('compare two bundles, or the active one with another')
    .addOption(jsonOption())
    .action(async (first, second, options) =>
      (await inspect()).diff(second ? [first, second] : ['active', first], options),
    );
}
