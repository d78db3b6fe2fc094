import { h, svg } from '../lib/dom.js';
import { length } from './meter.js';

const UNITS = [[86400, 'd'], [3600, 'h'], [60, 'm'], [1, 's']];

/** Ticks as [seconds, text]: dates where the clock has an origin, and else the time since the start. */
function ticks([start, end], origin) {
  if (origin) {
    const zero = Date.parse(origin);
    const time = d3.scaleUtc([zero + start * 1000, zero + end * 1000], [0, 1]);
    const text = (date) => d3.utcFormat(d3.utcDay(date) < date ? '%H:%M' : '%b %-d')(date);
    return time.ticks(5).map((date) => [(date - zero) / 1000, text(date)]);
  }
  const [size, unit] = UNITS.find(([each]) => end - start >= 3 * each) ?? UNITS.at(-1);
  return d3.ticks(0, (end - start) / size, 5).map((at) => [start + at * size, `${at}${unit}`]);
}

/** Series of {start, step, values, style} over time. A ceiling is drawn as the top of the plot. */
export function timeline(title, series, { origin, ceiling, text }) {
  const span = [series[0].start, d3.max(series, ({ start, step, values }) => start + step * values.length)];
  const x = d3.scaleLinear(span, [0, 1]);
  const most = Math.max(ceiling ?? 1, d3.max(series, ({ values }) => d3.max(values)));
  const y = d3.scaleLinear([0, most], [0, 1]);
  const levels = ceiling ? d3.range(5).map((quarter) => (ceiling * quarter) / 4) : y.nice(4).ticks(4);
  const draw = ({ start, step, values, style }) => {
    const corners = values.flatMap((value, at) => [at, at + 1].map((edge) => `${x(start + edge * step)},${1 - y(value)}`));
    return svg(`g.${style}`,
      svg('polygon', { points: ['0,1', ...corners, `${x(start + step * values.length)},1`].join(' ') }),
      svg('polyline', { points: corners.join(' ') }));
  };
  return h('figure.chart.timeline',
    h('div.plot', { role: 'img', 'aria-label': `${title} over time` },
      levels.map((level) => h('span.level', { style: { bottom: length(y(level)) } }, h('span', text(level)))),
      ticks(span, origin).map(([at, label]) => h('span.tick', { style: { left: length(x(at)) } }, label)),
      svg('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none' }, series.toReversed().map(draw))));
}
