// From the schema's tree to a frame's columns. Lists, structs and maps are `object`.
import { boxing } from '../../algebra/objects.js';
import type { ParquetNode, ParquetStep } from '../../engine/parquet-source.js';
import { type DType, OBJECT } from '../../types/dtype.js';
import { quote } from '../../values/describe.js';
import { type Field as ArrowField, intervalSides } from '../ipc/schema.js';
import type { Element } from './elements.js';
import { type Hints, type Reading, readingOf, storedAs } from './leaves.js';
import { expected } from './thrift.js';

export interface FileColumn {
  readonly name: string;
  readonly type: DType;
  readonly element: Element;
  readonly shape: readonly ParquetNode[];
  /** The places of its chunks in a row group. */
  readonly leaves: readonly number[];
  /** If it was written from an Arrow dictionary. */
  readonly dictionary: { readonly ordered: boolean } | undefined;
}

type FileHints = Omit<Hints, 'arrow'>;

type Levels = Pick<ParquetNode, 'definition' | 'repetition'>;

/** Inside another value, a decimal is its text. */
function boxed({ type, steps }: Reading): ParquetStep[] {
  if (type.kind === 'object') return [...steps];
  const printed = type.kind === 'decimal' ? [{ fn: 'printDecimal', scale: type.scale }] : [];
  return [...steps, ...printed, boxing(type)];
}

const required = (element: Element): Element => ({ ...element, repetition: 'required' });

/** What repeats in a list or a map. The rules are the format's, for writers older than its three levels. */
function itemsOf(parent: Element, repeated: Element): ['list' | 'map', readonly Element[]] {
  const { children, name } = repeated;
  if (parent.annotation?.kind === 'map') {
    if (children.length === 2) return ['map', children];
    if (children.length === 1) return ['list', children];
    throw expected(`a key and a value in the map ${quote(parent.name)}`);
  }
  const isItem =
    children.length !== 1 ||
    children[0].repetition === 'repeated' ||
    name === 'array' ||
    name === `${parent.name}_tuple`;
  return ['list', isItem ? [required(repeated)] : children];
}

class Shaper {
  readonly nodes: ParquetNode[] = [];
  /** Of the outermost node. */
  type = OBJECT;
  readonly #hints: FileHints;

  constructor(hints: FileHints) {
    this.#hints = hints;
  }

  add(element: Element, arrow: ArrowField | undefined, outer: Levels): void {
    const { name, children, annotation, repetition } = element;
    const definition = outer.definition + Number(repetition === 'optional');
    const own = { name, definition, repetition: outer.repetition };
    const [only] = children;
    if (repetition === 'repeated') {
      this.#addRepeated(own, 'list', [required(element)], arrow?.children);
    } else if (element.physical) {
      this.#addLeaf(own, element, arrow);
    } else if (
      (annotation?.kind === 'list' || annotation?.kind === 'map') &&
      children.length === 1 &&
      only.repetition === 'repeated'
    ) {
      const [kind, items] = itemsOf(element, only);
      this.#addRepeated(own, kind, items, (kind === 'map' ? arrow?.children[0] : arrow)?.children);
    } else {
      const closed = arrow && children.length === 2 ? intervalSides(arrow) : undefined;
      this.nodes.push(
        closed === undefined
          ? { ...own, kind: 'struct', children: children.length }
          : { ...own, kind: 'interval', children: 2, closed },
      );
      children.forEach((child, k) => void this.add(child, arrow?.children[k], own));
    }
  }

  #addRepeated(
    own: Levels & { name: string },
    kind: 'list' | 'map',
    items: readonly Element[],
    arrow: readonly ArrowField[] | undefined,
  ): void {
    const inner = { definition: own.definition + 1, repetition: own.repetition + 1 };
    this.nodes.push({ ...own, repetition: inner.repetition, kind, children: items.length });
    items.forEach((item, k) => void this.add(item, arrow?.[k], inner));
  }

  #addLeaf(own: Levels & { name: string }, element: Element, arrow: ArrowField | undefined): void {
    const reading = readingOf(element, { ...this.#hints, arrow: arrow?.type });
    const isAlone = this.nodes.length === 0;
    if (isAlone) this.type = reading.type;
    const steps = isAlone ? [...reading.steps] : boxed(reading);
    this.nodes.push({ ...own, ...storedAs(element), kind: 'leaf', steps, type: this.type.storage });
  }
}

/** @param arrowFields The schema that Arrow's writer was given, if it left one. */
export function columnsOf(
  elements: readonly Element[],
  arrowFields: readonly ArrowField[],
  hints: FileHints,
): FileColumn[] {
  let leafCount = 0;
  return elements.map((element, j) => {
    const { name } = element;
    const arrow = arrowFields[j]?.name === name ? arrowFields[j] : undefined;
    const shaper = new Shaper(hints);
    shaper.add(element, arrow, { definition: 0, repetition: 0 });
    const { nodes: shape, type } = shaper;
    const leaves = shape.filter(({ kind }) => kind === 'leaf').map(() => leafCount++);
    const dictionary = shape.length === 1 ? arrow?.dictionary : undefined;
    return { name, type, element, shape, leaves, dictionary };
  });
}
