import { Parser } from 'htmlparser2';
import type { Chart } from '../../lib/index.js';

/** One field of each row that a chart draws, in one series or in all. */
export function drawn(chart: Chart, field: string, series?: number) {
  const rows = chart.spec.data.values.filter(
    (row) => series === undefined || row.series === series,
  );
  return rows.map((row) => row[field]);
}

/** The labels that an axis or a legend looks up. */
export function labelsOf(chart: Chart, name: 'xTicks' | 'yTicks' | 'seriesNames') {
  const { value } = chart.spec.params.find((param) => param.name === name);
  return value.labels ?? value;
}

/** A document's elements, and its runs of text. */
export function parsed(markup: string, xmlMode = true) {
  const [elements, texts] = [new Set<string>(), ['']];
  const parser = new Parser(
    {
      onopentag: (name) => elements.add(name) && texts.push(''),
      ontext: (text) => texts.push(texts.pop() + text),
    },
    { xmlMode },
  );
  parser.end(markup);
  return { elements, texts: texts.map((text) => text.trim()).filter(Boolean) };
}
