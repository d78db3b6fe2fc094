import { h } from '../lib/dom.js';
import { percent } from '../lib/format.js';
import { length } from './meter.js';

const GROUP_TITLE = 22;
const heat = d3.scaleThreshold([0.25, 0.5, 0.8, 0.95], ['heat1', 'heat2', 'heat3', 'heat4', 'heat5']);

export const HEAT_LEGEND = d3.zip(heat.range(), ['under 25%', '25%', '50%', '80%', '95% and over']);

/** Cells of {group, name, size, share, alarm, title, href}: the area is the size, and the colour the share. */
export function treemap(cells) {
  // Laid out for about the width that it gets, and placed in percentages, so that it follows a resize.
  const width = Math.min(1200, document.documentElement.clientWidth - 64);
  const height = Math.min(width < 600 ? 560 : 340, 130 + cells.length * 12);
  const root = d3.hierarchy(d3.group(cells, (cell) => cell.group))
    .sum((node) => node.size ?? 0)
    .sort((one, other) => other.value - one.value);
  d3.treemap().size([width, height]).tile(d3.treemapSquarify.ratio(1.4))
    .paddingInner((node) => (node.depth === 0 ? 10 : 2))
    .paddingTop((node) => (node.depth === 1 ? GROUP_TITLE : 0))(root);
  const box = ({ x0, x1, y0, y1 }) =>
    ({ left: length(x0 / width), top: length(y0 / height), width: length((x1 - x0) / width), height: length((y1 - y0) / height) });
  const roomy = ({ x0, x1, y0, y1 }, wide, high) => x1 - x0 >= wide && y1 - y0 >= high;
  // The list of clusters has the same links and figures, for the keyboard and for screen readers.
  return h('div.treemap', { style: { height: `${height}px` }, 'aria-hidden': 'true' },
    root.children.map((group) => h('span.group', { style: box(group) }, group.data[0])),
    root.leaves().map((leaf) => {
      const { name, share, alarm, title, href } = leaf.data;
      return h(`a.cell.${heat(share)}.${alarm ? 'alarm' : ''}`, { href, title, tabindex: -1, style: box(leaf) },
        roomy(leaf, Math.min(120, 10 + name.length * 6.5), 36) && h('span', name),
        roomy(leaf, 36, 19) && h('b', percent(share)));
    }));
}
