import { h } from '../lib/dom.js';

const heat = d3.scaleThreshold([0.25, 0.5, 0.8, 0.95], ['heat1', 'heat2', 'heat3', 'heat4', 'heat5']);

export const HEAT_LEGEND = d3.zip(heat.range(), ['under 25%', '25%', '50%', '80%', '95% and over']);

/** Cells of {group, name, text, share, alarm, title, href}, in their order. Each is as large as its words need. */
export function heatmap(cells) {
  const cell = ({ name, text, share, alarm, title, href }) =>
    h(`a.cell.${heat(share)}.${alarm ? 'alarm' : ''}`, { href, title, tabindex: -1 }, h('span', name), h('span', text));
  // The list of clusters has the same links and figures, for the keyboard and for screen readers.
  return h('div.heatmap', { 'aria-hidden': 'true' },
    d3.groups(cells, (each) => each.group).map(([group, same]) => h('section', h('h3', group), h('div', same.map(cell)))));
}
