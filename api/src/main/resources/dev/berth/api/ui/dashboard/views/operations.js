import { h } from '../../lib/dom.js';
import { ago, capital, count, moment } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { card, columns, empty, heading } from '../../parts/layout.js';
import { statusBadge } from '../../parts/placement.js';
import { table } from '../../parts/table.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { session } from '../session.js';
import { differences } from './differences.js';
import { clusterChoices, drillCard, rebalanceCard } from './orders.js';

export function operationsView() {
  return [
    heading('Operations'),
    session.mode === 'shadow' && differences(),
    columns(rebalanceCard(), drillCard()),
    clusterChoices(),
    live(() => get(['jobs']), ({ items }) => card('Recent jobs', 'The last eight, until the server restarts', items.length === 0
      ? empty('No jobs yet', 'Plan a rebalance or run a drill.')
      : table([
        ['Job', ({ id, kind }) => h('a.name', { href: href(['operations', id]) }, capital(kind), ' ', h('span.muted', id.slice(0, 8)))],
        ['State', ({ state }) => statusBadge(state)],
        ['Started', ({ created }) => h('time', { datetime: created, title: moment(created) }, ago(created))],
        ['Outcome', ({ error, appliedWaves }) => error ?? (appliedWaves && `${count(appliedWaves.length, 'wave')} applied`), 'wide'],
      ], items.toReversed()))),
  ];
}
