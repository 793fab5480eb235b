// Builds the page, and serves it to this machine only.
import { parseArgs } from 'node:util';
import { context, stop as stopEsbuild } from 'esbuild';
import { stop } from '../scripts/shell.js';

const HOST = '127.0.0.1';

try {
  const { values: flags } = parseArgs({ options: { port: { type: 'string', default: '8080' } } });
  if (!/^\d+$/.test(flags.port) || Number(flags.port) > 65535) stop('--port takes a number from 0 to 65535.');
  const { site } = await import('./build.js');
  const server = await context({ logLevel: 'silent' });
  const { port } = await server.serve({ host: HOST, port: Number(flags.port), servedir: site });
  // The server is a process of esbuild's, which can outlive this one unless it is told to end.
  process.once('SIGTERM', () => void stopEsbuild().then(() => process.exit()));
  console.log(`The page is at http://${HOST}:${port}/`);
} catch (cause) {
  stop(`${cause.message}\nUsage: npm run web -- --port PORT`);
}
