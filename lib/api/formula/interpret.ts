// From the syntax of a formula to a term.
import { SunbearError, ValueError } from '../../errors.js';
import type { Link, Syntax } from '../../verbs/formula/parse.js';
import { placeIn } from '../../verbs/formula/tokens.js';
import { local, named, partOf, type Scope } from './scope.js';
import { compare, constant, operate, operateOn, type Term } from './terms.js';
import { callFunction, type Given, isAccessor, member } from './vocabulary.js';

type Attribute = Syntax & { kind: 'attribute' };

export class Interpreter {
  readonly #formula: string;
  readonly #scope: Scope;
  /** The error that has been given its place, by the innermost part that it came through. */
  #placed: unknown;

  constructor(formula: string, scope: Scope) {
    this.#formula = formula;
    this.#scope = scope;
  }

  /** An error in `work` says where in the formula it was. */
  at<T>({ at }: Syntax | Link, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error === this.#placed || !(error instanceof SunbearError)) throw error;
      const message = `${error.message.replace(/(?<![.?])$/, '.')} ${placeIn(this.#formula, at)}`;
      this.#placed = new (error.constructor as typeof SunbearError)(message);
      throw this.#placed;
    }
  }

  termOf(syntax: Syntax): Term {
    return this.at(syntax, () => this.#interpret(syntax));
  }

  #constantOf(syntax: Syntax): unknown {
    return this.at(syntax, () => {
      const term = this.#interpret(syntax);
      if (term.kind === 'constant') return term.value;
      throw new ValueError('expected a constant here, found something that depends on a column');
    });
  }

  #interpret(syntax: Syntax): Term {
    switch (syntax.kind) {
      case 'constant':
        return constant(syntax.value, syntax.isFloat);
      case 'name':
      case 'label':
        return named(this.#scope, syntax.name);
      case 'local':
        return local(this.#scope, syntax.name);
      case 'list':
        return constant(syntax.items.map((item) => this.#constantOf(item)));
      case 'slice':
        throw new ValueError('only .str can be sliced');
      case 'unary':
        return operateOn(syntax.operator, this.termOf(syntax.operand));
      case 'chain':
        return syntax.links.reduce(
          (left, link) =>
            this.at(link, () => operate(link.operator, left, this.termOf(link.operand))),
          this.termOf(syntax.first),
        );
      case 'comparison':
        return this.#comparison(syntax.first, syntax.links);
      case 'attribute':
        return this.#member(syntax);
      case 'item':
        return this.#item(syntax.of, syntax.key);
      case 'call': {
        const { of } = syntax;
        const args = syntax.args.map(({ keyword, value }) => ({
          keyword,
          term: this.termOf(value),
        }));
        if (of.kind === 'name') return callFunction(of.name, args);
        if (of.kind === 'attribute') return this.#member(of, args);
        throw new ValueError(
          'a formula can call only its own functions and the methods of columns',
        );
      }
    }
  }

  /** `a < b < c` is `a < b and b < c`. */
  #comparison(first: Syntax, links: readonly Link[]): Term {
    const terms = [first, ...links.map(({ operand }) => operand)].map((it) => this.termOf(it));
    return links
      .map((link, i) => this.at(link, () => compare(link.operator, terms[i], terms[i + 1])))
      .reduce((all, next) => operate('and', all, next));
  }

  #member({ of, name }: Attribute, args?: readonly Given[]): Term {
    const accessor = of.kind === 'attribute' && isAccessor(of.name) ? of : undefined;
    const owner = this.termOf(accessor?.of ?? of);
    if (owner.kind === 'constant' && !accessor && !args) return partOf(owner.value, name);
    return member(owner, accessor?.name, name, args);
  }

  #item(of: Syntax, key: Syntax): Term {
    if (of.kind !== 'attribute' || of.name !== 'str')
      return partOf(this.#constantOf(of), this.#constantOf(key));
    const [method, parts] = key.kind === 'slice' ? ['slice', key.ends] : ['get', [key]];
    const args = parts.map((part) => ({ term: constant(part ? this.#constantOf(part) : null) }));
    return member(this.termOf(of.of), 'str', method, args);
  }
}
