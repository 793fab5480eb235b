// Builds the core natively under ASan and UBSan, and runs its unit tests. Arguments go to GoogleTest.
import { join } from 'node:path';
import { buildNatively } from './native-build.js';
import { run } from './shell.js';

const folder = buildNatively('unit_tests');
run(join(folder, 'unit_tests'), ['--gtest_brief=1', ...process.argv.slice(2)]);
