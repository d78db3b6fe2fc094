import { h } from '../../lib/dom.js';
import { ago, capital, count, moment } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { card, columns, empty, heading } from '../../parts/layout.js';
import { statusBadge } from '../../parts/placement.js';
import { table } from '../../parts/table.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { session } from '../session.js';
import { rolloutBadge } from './approval.js';
import { differences } from './differences.js';
import { clusterChoices, drillCard, rebalanceCard } from './orders.js';

const link = ({ id, kind }) => h('a.name', { href: href(['operations', id]) }, capital(kind), ' ', h('span.muted', id.slice(0, 8)));

export function operationsView() {
  return [
    heading('Operations'),
    session.mode === 'shadow' && differences(),
    live(() => get(['rollouts']), ({ items }) => items.length > 0 && card('Rollouts', null, table([
      ['Rollout', link],
      ['State', rolloutBadge],
      ['Waves', ({ done, waves }) => `${done} of ${waves}`],
      ['Goals', ({ goals }) => goals.join(', ')],
      ['Why', ({ reasons }) => reasons[0], 'wide'],
    ], items.toReversed()))),
    columns(rebalanceCard(), drillCard()),
    clusterChoices(),
    live(() => get(['jobs']), ({ items }) => card('Recent jobs', 'The last eight, and those that were approved', items.length === 0
      ? empty('No jobs yet', 'Plan a rebalance or run a drill.')
      : table([
        ['Job', link],
        ['State', ({ state }) => statusBadge(state)],
        ['Started', ({ created }) => h('time', { datetime: created, title: moment(created) }, ago(created))],
        ['Outcome', ({ error, appliedWaves }) => error ?? (appliedWaves && `${count(appliedWaves.length, 'wave')} applied`), 'wide'],
      ], items.toReversed()))),
  ];
}
