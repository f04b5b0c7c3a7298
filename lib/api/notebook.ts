// How frames and charts show themselves in JavaScript notebooks: as the same thing in several media types.
import { settings } from '../engine/settings.js';
import { excerptOf } from '../io/display/excerpt.js';
import { glanceText } from '../io/display/table.js';
import { glanceHtml } from '../io/markup/html.js';
import { NDFrame } from './labelled.js';
import { mixin } from './mixin.js';
import { Chart } from './plot/chart.js';

/** What Deno's kernel calls, and awaits. */
const DISPLAY = Symbol.for('Jupyter.display');

declare module './labelled.js' {
  interface NDFrame {
    /**
     * What IJavascript shows: the rows that `console.log` would, as HTML and as text.
     * @example Object.keys(new sb.Series([1])._toMime()) // ['text/html', 'text/plain']
     */
    _toMime(): Record<string, unknown>;
  }
}

declare module './plot/chart.js' {
  interface Chart {
    /**
     * What IJavascript shows. It cannot wait for a picture, so it is given the specification.
     * @example Object.keys(new sb.Series([1]).plot()._toMime())[0] // 'application/vnd.vegalite.v5+json'
     */
    _toMime(): Record<string, unknown>;
  }
}

function tables(this: NDFrame): Record<string, string> {
  const [rows, columns] = [settings['display.maxRows'], settings['display.maxColumns']];
  const excerpt = this.look((frame) => excerptOf(frame, rows, columns));
  const layout = this.ndim === 2 ? 'DataFrame' : 'Series';
  return { 'text/html': glanceHtml(excerpt), 'text/plain': glanceText(excerpt, layout) };
}

mixin(NDFrame, { _toMime: tables });
Object.defineProperty(NDFrame.prototype, DISPLAY, { value: tables });

mixin(Chart, {
  _toMime() {
    // Version 5 is the newest that every JupyterLab 4 draws, and our specifications need no more.
    const spec = { ...this.spec, $schema: this.spec.$schema.replace('v6', 'v5') };
    return { 'application/vnd.vegalite.v5+json': spec, 'text/plain': '[Chart]' };
  },
});

Object.defineProperty(Chart.prototype, DISPLAY, {
  async value(this: Chart) {
    return { 'image/svg+xml': await this.toSvg(), 'text/plain': '[Chart]' };
  },
});
