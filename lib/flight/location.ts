// Where a Flight server is.

export interface Location {
  /** In one spelling, so that equal ones are the same place. */
  readonly url: string;
  /** An IPv6 address is in brackets. */
  readonly host: string;
  readonly port: number;
  readonly tls: boolean;
}

const URI = /^grpc(\+tcp|\+tls)?:\/\/([\w.-]+|\[[\da-f:.]+\]):(\d{1,5})\/?$/;

export function locationOf(uri: string): Location | undefined {
  const [, transport, host, digits] = URI.exec(uri.toLowerCase()) ?? [];
  const [port, tls] = [Number(digits), transport === '+tls'];
  if (!(port > 0 && port < 2 ** 16)) return undefined;
  return { url: `${tls ? 'grpc+tls' : 'grpc'}://${host}:${port}`, host, port, tls };
}

/** Whether an endpoint's location stands for the server that gave it. */
export function isHere(uri: string): boolean {
  return uri === '' || uri.startsWith('arrow-flight-reuse-connection:');
}
