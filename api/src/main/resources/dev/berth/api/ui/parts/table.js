import { h } from '../lib/dom.js';
import { matches, number } from '../lib/format.js';
import { param, setParams } from '../lib/location.js';
import { pager, redrawn, searchBox } from './controls.js';
import { empty } from './layout.js';

/**
 * Columns are [title, cell(row), style], and one with nothing in it is left out. On a phone each row
 * becomes a block, with the titles as labels, in which the styles `number` and `short` share a line.
 */
export function table(all, rows) {
  const cells = all.map(([, cell]) => rows.map((row) => h('div', cell(row))));
  const columns = d3.zip(all, cells).filter(([, contents]) => contents.some((content) => content.hasChildNodes()));
  return h('div.scroll', h('table',
    h('thead', h('tr', columns.map(([[title, , style = '']]) => h(`th.${style}`, { scope: 'col' }, title)))),
    h('tbody', rows.map((row, at) =>
      h('tr', columns.map(([[title, , style = ''], contents]) =>
        h(`td.${style}`, { 'data-title': title }, contents[at].hasChildNodes() && contents[at])))))));
}

/** Draws one page of rows at a time. With `text`, a long list can be searched. */
export function paged(key, rows, draw, { text, size = 12 } = {}) {
  const [search, page] = [`${key}Search`, `${key}Page`];
  const searchable = text && rows.length > size;
  let refresh;
  const body = redrawn((redraw) => {
    refresh = redraw;
    const found = searchable && param(search) ? rows.filter((row) => matches(param(search), text(row))) : rows;
    if (found.length === 0) return empty('Nothing matches');
    const last = Math.ceil(found.length / size);
    const at = Math.min(last, Math.max(1, parseInt(param(page), 10) || 1));
    const turnTo = (other) => (other < 1 || other > last ? null : () => {
      setParams({ [page]: other > 1 && other });
      redraw();
    });
    const [from, to] = [(at - 1) * size, Math.min(found.length, at * size)];
    return [
      draw(found.slice(from, to)),
      last > 1 && pager(key, `${number(from + 1)}–${number(to)} of ${number(found.length)}`, turnTo(at - 1), turnTo(at + 1)),
    ];
  });
  return [searchable && h('div.toolbar', searchBox(search, 'Search', () => refresh(), { [page]: '' })), body];
}

export const pagedTable = (key, columns, rows, settings) => paged(key, rows, (page) => table(columns, page), settings);
