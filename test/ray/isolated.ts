import { networkInterfaces } from 'node:os';

/** Should a switch that keeps Ray to this machine fail, there must be nowhere for it to go. */
export default function setup(): void {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some((address) => !address?.internal))
    throw new Error('these tests need a network that has only loopback. Run them with .ci/ray');
}
