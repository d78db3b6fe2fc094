import { fill, h, svg } from '../lib/dom.js';
import { count, money, number } from '../lib/format.js';
import { length } from './meter.js';

/** Saving against moves, counted from the curve's first point. A slider reads off each budget. */
export function savingChart(curve, planned) {
  const start = curve[0].cost;
  const points = d3.sort([...curve.filter(({ moves }) => moves !== planned.moves), planned], ({ moves }) => moves);
  const x = d3.scaleLinear([0, points.at(-1).moves], [0, 1]);
  const y = d3.scaleLinear([0, d3.max(points, ({ cost }) => start - cost)], [0, 1]).nice(4);
  const at = ({ moves, cost }) => ({ left: length(x(moves)), bottom: length(y(start - cost)) });
  const corners = points.map(({ moves, cost }) => [x(moves), 1 - Math.max(0, y(start - cost))].join());

  const cursor = h('i.cursor');
  const reading = h('p', { 'aria-live': 'polite' });
  const choose = (point) => {
    const saving = start - point.cost;
    Object.assign(cursor.style, at(point));
    const saved = saving > 0 && [', which saves ', h('b', money(saving)), start > 0 && ` (${d3.format('.1%')(saving / start)})`, ` against ${money(start)} with ${count(curve[0].moves, 'move')}`];
    fill(reading, h('b', count(point.moves, 'move')), point === planned ? ', as planned: a bill of ' : ': a bill of about ', money(point.cost), saved, '. ',
      point !== planned && `Plan again with at most ${count(point.moves, 'move')}.`);
  };
  choose(planned);

  return h('figure.chart.saving',
    h('span.axis', 'Saving'),
    h('div.plot', { role: 'img', 'aria-label': `Saving against moves, up to ${count(points.at(-1).moves, 'move')}` },
      y.ticks(4).map((tick) => h('span.level', { style: { bottom: length(y(tick)) } }, h('span', d3.format(tick < 1 ? '~r' : '~s')(tick)))),
      x.ticks(5).filter(Number.isInteger).map((tick) => h('span.tick', { style: { left: length(x(tick)) } }, number(tick))),
      svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none' },
        svg('polygon', { points: [`${x(points[0].moves)},1`, ...corners, '1,1'].join(' ') }),
        svg('polyline', { points: corners.join(' ') })),
      cursor,
      h(`i.planned.${x(planned.moves) > 0.5 ? 'late' : ''}.${y(start - planned.cost) < 0.2 ? 'low' : ''}`, { style: at(planned) }, h('span', 'this plan'))),
    h('span.axis.across', 'Moves'),
    h('input', { type: 'range', min: 0, max: points.at(-1).moves, value: planned.moves, 'aria-label': 'Most moves',
      oninput: ({ target }) => choose(points.findLast(({ moves }) => moves <= target.valueAsNumber) ?? points[0]) }),
    reading);
}
