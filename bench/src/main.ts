import { type Options, parseOptions, USAGE } from './options.js';
import { printReport } from './report.js';
import { runSuites } from './run-suites.js';
import { runTargets } from './run-targets.js';

function optionsOrExit(): Options {
  try {
    return parseOptions(process.argv.slice(2));
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${USAGE}`);
    process.exit(2);
  }
}

const options = optionsOrExit();
if (options.help) {
  console.log(USAGE);
} else if (options.targets) {
  if (!runTargets(options.targets, options)) process.exitCode = 1;
} else {
  if (!options.report) await runSuites(options);
  if (!printReport(options)) process.exitCode = 1;
}
