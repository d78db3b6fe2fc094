import { bars } from '../charts/meter.js';
import { savingChart } from '../charts/saving.js';
import { h } from '../lib/dom.js';
import { money } from '../lib/format.js';
import { chosen, redrawn, tabs } from '../parts/controls.js';
import { card, columns, empty, legend } from '../parts/layout.js';
import { clusterLink, ruleLink } from '../parts/links.js';
import { paged } from '../parts/table.js';

const PARTS = [['', 'Cluster'], ['Namespace', 'Namespace'], ['Rule', 'Rule']];
const WIDEST_GAP = 0.1;
const NARROWEST_GAP = 0.0001;

/** Figures are rounded against the plan, so that the claim stays proved. The baseline has none. */
function nearness({ bound, gap }, among) {
  if (bound === undefined) return '';
  if (gap > WIDEST_GAP) return `none costs less than ${money(Math.floor(bound * 100) / 100)}${among}`;
  return `${gap > 0 ? `within ${d3.format('.2~p')(Math.max(NARROWEST_GAP, gap))} of ` : ''}the cheapest possible${among}`;
}

export function costTile(cost, among = '') {
  return cost && { label: 'Bill', value: `${money(cost.before)} → ${money(cost.after)}`, tone: cost.after < cost.before && 'good', note: nearness(cost, among) };
}

export function costCards(cost, moves) {
  return cost && columns(
    cost.curve?.length > 1 && card('Saving against moves', 'Slide to choose a budget', savingChart(cost.curve, { moves, cost: cost.after })),
    billCard(cost));
}

function billCard(cost) {
  return redrawn((redraw) => {
    const by = chosen('costBy', PARTS) || 'Cluster';
    const [before, after] = [`beforeBy${by}`, `by${by}`].map((field) => new Map(Object.entries(cost[field])));
    const label = { Cluster: clusterLink, Rule: ruleLink }[by] ?? ((name) => name || 'No namespace');
    const lines = d3.sort([...d3.union(before.keys(), after.keys())].map((name) => ({ name, was: before.get(name) ?? 0, is: after.get(name) ?? 0 })),
      ({ was, is }) => -Math.max(was, is));
    const draw = (page) => bars(page.map(({ name, was, is }) => ({
      label: label(name),
      parts: [['kept', Math.min(was, is)], ['used', is - was], ['freed', was - is]],
      text: [was !== is && `${money(was)} → `, h('b', money(is))],
    })), Math.max(lines[0].was, lines[0].is));
    return card('The bill, before and after', tabs('costBy', 'Cost by', PARTS, redraw, { billPage: '' }),
      legend(['kept', 'Stays'], ['used', 'Added'], ['freed', 'Saved']),
      lines.length > 0 ? paged('bill', lines, draw, { size: 6 }) : empty('Nothing costs anything'));
  });
}
