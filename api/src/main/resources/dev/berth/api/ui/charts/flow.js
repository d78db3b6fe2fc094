import { h, svg } from '../lib/dom.js';
import { count, number } from '../lib/format.js';

const MOST_ENDS = 10;
const [WIDTH, GAP, LEAST] = [400, 6, 20];
const STOPS = '(nowhere)';
const colour = d3.scaleOrdinal(d3.schemeTableau10.toSpliced(2, 1)); // Without its red, which marks what stops.

/** Pairs what each move takes from clusters with what it adds to others. A set of components counts as one. */
function transfers(moves) {
  return moves.flatMap(({ from, to }) => {
    const units = (side) => new Map(side.map(({ name, replicas }) => [name, replicas || 1]));
    const surplus = (one, other) =>
      [...one].map(([name, amount]) => [name, amount - (other.get(name) ?? 0)]).filter(([, amount]) => amount > 0);
    const [losses, gains] = [surplus(units(from), units(to)), surplus(units(to), units(from))];
    const pairs = [];
    while (losses.length > 0 || gains.length > 0) {
      const amount = Math.min(losses[0]?.[1] ?? Infinity, gains[0]?.[1] ?? Infinity);
      pairs.push({ source: losses[0]?.[0] ?? '(starts)', target: gains[0]?.[0] ?? STOPS, amount });
      for (const side of [losses, gains]) {
        if (side.length > 0 && (side[0][1] -= amount) === 0) side.shift();
      }
    }
    return pairs;
  });
}

const total = (pairs) => d3.sum(pairs, (pair) => pair.amount);

/** Gives a cluster's name, or one name for all that are not among the busiest. */
function busiest(pairs, end) {
  const ranked = d3.groupSort(pairs, (same) => -total(same), (pair) => pair[end]);
  const kept = new Set(ranked.length > MOST_ENDS ? ranked.slice(0, MOST_ENDS - 1) : ranked);
  return (pair) => (kept.has(pair[end]) ? pair[end] : `(${ranked.length - kept.size} others)`);
}

/** The names at one end from top to bottom: clusters, the busiest first, then the rest, then what stops. */
function order(ribbons, end) {
  const ends = d3.group(ribbons, (ribbon) => ribbon[end]);
  return d3.sort(ends.keys(), (name) => name.startsWith('(') + (name === STOPS), (name) => -total(ends.get(name)));
}

/** Stacks the ribbons at one end, and gives each its top there. */
function stack(ribbons, end, thickness) {
  let top = 0;
  return order(ribbons, end).map((name) => {
    const same = ribbons.filter((ribbon) => ribbon[end] === name);
    const height = Math.max(LEAST, thickness(total(same)));
    let at = top + (height - thickness(total(same))) / 2;
    for (const ribbon of same) {
      ribbon[`${end}Y`] = at;
      at += thickness(ribbon.amount);
    }
    top += height + GAP;
    return { name, amount: total(same), height, bottom: top - GAP };
  });
}

/** An area, since a thick line would fold over itself where it is steep. */
function outline({ sourceY, targetY }, thickness) {
  return d3.area().curve(d3.curveBumpX).y0(([, y]) => y + thickness).y1(([, y]) => y)([[0, sourceY], [WIDTH, targetY]]);
}

/** Where replicas go, from the clusters on the left to those on the right. Moves are {from, to}. */
export function flow(moves) {
  const pairs = transfers(moves);
  if (pairs.length === 0) return null;
  const ribbons = d3.flatRollup(pairs, total, busiest(pairs, 'source'), busiest(pairs, 'target'))
    .map(([source, target, amount]) => ({ source, target, amount }));
  // In the order of their far ends, so that those which share an end do not cross.
  const [lefts, rights] = ['source', 'target'].map((end) => order(ribbons, end));
  ribbons.sort((one, other) =>
    lefts.indexOf(one.source) - lefts.indexOf(other.source) || rights.indexOf(one.target) - rights.indexOf(other.target));
  const thickness = d3.scaleLinear([0, total(ribbons)], [0, Math.min(200, ribbons.length * 32)]);
  const [sources, targets] = ['source', 'target'].map((end) => stack(ribbons, end, thickness));
  const height = d3.max([...sources, ...targets], (end) => end.bottom);
  const fill = (ribbon) => (ribbon.target === STOPS ? 'var(--bad)' : colour(ribbon.source));
  const labels = (side, ends) => h(`div.ends.${side}`, ends.map((end) =>
    h('div', { style: { height: `${end.height}px` }, title: end.name }, h('span', end.name), h('b', number(end.amount)))));
  return h('figure',
    h('div.flow',
      labels('from', sources),
      svg('svg', { viewBox: `0 0 ${WIDTH} ${height}`, height, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
        ribbons.map((ribbon) =>
          svg('path', { d: outline(ribbon, Math.max(1, thickness(ribbon.amount))), fill: fill(ribbon) },
            svg('title', `${ribbon.source} → ${ribbon.target}: ${count(ribbon.amount, 'replica')}`)))),
      labels('to', targets)),
    h('figcaption', 'Replicas, from the clusters on the left to those on the right.'));
}
