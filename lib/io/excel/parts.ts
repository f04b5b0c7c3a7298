// The parts that make some sheets a workbook.
import { perform, type Task } from '../../engine/task.js';
import { newZip } from '../zip.js';
import { escaped } from './spelling.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';

/** The first day that a zip can name, so that equal frames give equal bytes. */
const ZIP_EPOCH = 0x0021_0000;

export function part(root: string, content: string, space = 'spreadsheetml/2006/main'): string {
  return `${DECLARATION}<${root} xmlns="${SCHEMAS}/${space}">${content}</${root}>`;
}

/** Places in `stylesPart`. A quoted cell stays text even when someone edits it. */
export const STYLE = { date: 1, time: 2, duration: 3, quoted: 4 } as const;

function stylesPart(): string {
  const style = (format: number, more = ''): string =>
    `<xf numFmtId="${format}" fontId="0" fillId="0" borderId="0"${more}/>`;
  const formats = [164, 165, 46].map((format) => style(format, ' applyNumberFormat="1"'));
  return part(
    'styleSheet',
    [
      '<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>',
      '<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>',
      '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>',
      '<fills count="2"><fill><patternFill patternType="none"/></fill>',
      '<fill><patternFill patternType="gray125"/></fill></fills>',
      '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
      `<cellStyleXfs count="1">${style(0)}</cellStyleXfs>`,
      `<cellXfs count="5">${style(0)}${formats.join('')}${style(0, ' quotePrefix="1"')}</cellXfs>`,
      '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>',
    ].join(''),
  );
}

interface Part {
  readonly type: string;
  readonly path: string;
  readonly content: Buffer | string;
}

function relationsPart(parts: readonly Omit<Part, 'content'>[]): string {
  const relation = ({ type, path }: Omit<Part, 'content'>, k: number): string =>
    `<Relationship Id="rId${k + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`;
  return part('Relationships', parts.map(relation).join(''), 'package/2006/relationships');
}

function typesPart(parts: readonly Part[]): string {
  const prefix = 'application/vnd.openxmlformats';
  const types = [
    `<Default Extension="rels" ContentType="${prefix}-package.relationships+xml"/>`,
    '<Default Extension="xml" ContentType="application/xml"/>',
    ...parts.map(
      ({ type, path }) =>
        `<Override PartName="/xl/${path}" ContentType="${prefix}-officedocument.spreadsheetml.${type}+xml"/>`,
    ),
  ];
  return part('Types', types.join(''), 'package/2006/content-types');
}

/** The bytes of a workbook, from the XML of each sheet by its name. */
export function workbookOf(sheets: ReadonlyMap<string, Buffer>): Task<Buffer> {
  const inner: Part[] = [
    ...[...sheets.values()].map((content, k) => ({
      type: 'worksheet',
      path: `worksheets/sheet${k + 1}.xml`,
      content,
    })),
    { type: 'styles', path: 'styles.xml', content: stylesPart() },
  ];
  const list = [...sheets.keys()].map(
    (name, k) => `<sheet name="${escaped(name)}" sheetId="${k + 1}" r:id="rId${k + 1}"/>`,
  );
  const content = part(
    'workbook',
    `<bookViews><workbookView/></bookViews><sheets xmlns:r="${RELATIONS}">${list.join('')}</sheets>`,
  );
  const parts = [{ type: 'sheet.main', path: 'workbook.xml', content }, ...inner];

  const zip = newZip();
  const add = (path: string, bytes: Buffer | string): void => {
    zip.addFile(path, bytes).header.timeval = ZIP_EPOCH;
  };
  add('[Content_Types].xml', typesPart(parts));
  add('_rels/.rels', relationsPart([{ type: 'officeDocument', path: 'xl/workbook.xml' }]));
  add('xl/_rels/workbook.xml.rels', relationsPart(inner));
  for (const { path, content } of parts) add(`xl/${path}`, content);
  return perform({ run: () => zip.toBuffer(), start: () => zip.toBufferPromise() });
}
