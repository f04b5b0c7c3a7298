// node examples/server/main.js [port]
import * as sb from 'sunbear';
import { createService } from './service.js';

sb.setOption('memoryLimit', '1GB');
// Anything that would hold up other requests is a BlockingError, and so is found in development.
sb.setOption('maxBlockingRows', 10_000);

const server = createService().listen(Number(process.argv[2] ?? 8080), '127.0.0.1', () => {
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`listening on http://127.0.0.1:${port}`);
});
