// Run in a new process: node first-calls.js MODEL CALLS. Prints the time of each call and of each baseline, as JSON.
import { optimizingTasks, timesOf } from './measure.js';

const [name, runs] = process.argv.slice(2);
console.log(JSON.stringify(await timesOf(optimizingTasks(name), { runs: Number(runs), warmUp: 0 })));
