import { h } from '../lib/dom.js';

export const length = (share) => `${(Math.min(1, Math.max(0, share || 0)) * 100).toFixed(2)}%`;

/** The colour of use: it turns as room runs out. */
export const fullness = d3.scaleThreshold([0.8, 0.95], ['used', 'tight', 'full']);

/** A stacked bar of [style, amount] parts. The label says in words what it shows. */
export function meter(parts, whole, label) {
  return h('span.meter', { role: 'img', 'aria-label': label, title: label },
    parts.filter(([, amount]) => amount > 0).map(([style, amount]) => h(`i.${style}`, { style: { width: length(amount / whole) } })));
}

/** Rows of {label, parts, text}, on one scale unless a row has its own `whole`. */
export function bars(rows, most = d3.max(rows, (row) => d3.sum(row.parts, ([, amount]) => amount))) {
  return h('div.bars', rows.map(({ label, parts, text, whole = most }) => {
    const figure = h('span.figure', text);
    return h('div.bar', h('span.label', label), figure, meter(parts, whole, figure.textContent));
  }));
}
