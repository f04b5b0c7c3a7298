import * as sb from 'sunbear';

const df = new sb.DataFrame([{ city: 'Oslo', n: 1, m: 2 }]);

export const svg: Promise<string> = df.plot({ kind: 'bar', x: 'city', y: ['n', 'm'] }).toSvg();
export const chart: sb.Chart = df.get('n').plot.hist({ bins: 5 });
df.plot.scatter({ x: 'n', y: 'm', c: 'red', s: 30 });

// @ts-expect-error a misspelt column
df.plot.line({ y: 'count' });
// @ts-expect-error an option of another kind
df.plot({ kind: 'bar', bins: 5 });
// @ts-expect-error a scatter plot needs both x and y
df.plot.scatter({ x: 'n' });

df.plot.scatter('n', 'm', { s: 30 });
df.plot.bar('city', { subplots: true });
// @ts-expect-error a misspelt column
df.plot.scatter('n', 'count');
