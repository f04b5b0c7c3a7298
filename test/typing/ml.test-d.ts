import * as sb from 'sunbear';
import * as ml from 'sunbear/ml';
import { expectTypeOf } from 'vitest';

const df = new sb.DataFrame({ x: [1, 2], y: [0, 1] });
const [train, , yTrain] = ml.trainTestSplit(df.get(['x']), df.get('y'), { randomState: 0 });
expectTypeOf(train).toEqualTypeOf(df.get(['x']));
expectTypeOf(yTrain).toEqualTypeOf<sb.Series<number>>();

const model = await new ml.KMeans({ nClusters: 2 }).fit(train);
expectTypeOf(model.predict(train)).toEqualTypeOf<sb.Series<number>>();
expectTypeOf(model.options.nClusters).toEqualTypeOf<number>();
expectTypeOf(ml.KMeans.fromJSON(model.toJSON())).toEqualTypeOf<ml.KMeans>();
await new ml.Pipeline([new ml.Binarizer(), ['last', new ml.LinearSVC()]]).fit(train, yTrain);

expectTypeOf(ml.f1Score(yTrain, [0, 1])).toEqualTypeOf<number>();
expectTypeOf(ml.f1Score(yTrain, [0, 1], { average: null })).toEqualTypeOf<number[]>();

// @ts-expect-error: no such option
new ml.KMeans({ k: 2 });
