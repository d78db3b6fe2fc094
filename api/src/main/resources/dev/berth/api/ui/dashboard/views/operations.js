import { h } from '../../lib/dom.js';
import { ago, capital, count, moment } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { badge, card, columns, empty, heading } from '../../parts/layout.js';
import { statusBadge } from '../../parts/placement.js';
import { table } from '../../parts/table.js';
import { drainedBy } from '../../results/rebalance.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { session } from '../session.js';
import { rolloutBadge } from './approval.js';
import { differences } from './differences.js';
import { clusterChoices, drillCard, rebalanceCard } from './orders.js';

const link = ({ id, kind }) => h('a.name', { href: href(['operations', id]) }, capital(kind), ' ', h('span.muted', id.slice(0, 8)));

/** With the clusters that a finished drain has left work on. */
async function loadRollouts() {
  const { items } = await get(['rollouts']);
  const drained = ({ state, goals }) => (state === 'done' ? drainedBy(goals) : []);
  const { clusters } = items.some((each) => drained(each).length > 0) ? await get(['fleet']) : { clusters: [] };
  return items.map((each) => ({
    ...each,
    occupied: clusters.filter(({ name, workloads }) => workloads > 0 && drained(each).includes(name)).map(({ name, workloads }) => ({ name, workloads })),
  }));
}

function rolloutsCard(items) {
  const left = ({ name, workloads }) =>
    h('p', badge('Not empty', 'warn'), ' ', h('a', { href: href(['workloads'], { cluster: name }) }, `${name} has ${count(workloads, 'workload')}`));
  return card('Rollouts', null, table([
    ['Rollout', link],
    ['State', rolloutBadge],
    ['Waves', ({ done, waves }) => `${done} of ${waves}`],
    ['Goals', ({ goals }) => goals.join(', ')],
    ['Note', ({ reasons, occupied }) => [reasons[0], occupied.map(left)], 'wide'],
  ], items.toReversed()));
}

export function operationsView() {
  return [
    heading('Operations'),
    session.mode === 'shadow' && differences(),
    live(loadRollouts, (items) => items.length > 0 && rolloutsCard(items)),
    columns(rebalanceCard(), drillCard()),
    clusterChoices(),
    live(() => get(['jobs']), ({ items }) => card('Recent rebalances and drills', 'The last eight, and those that were approved', items.length === 0
      ? empty('None yet', 'Plan a rebalance or run a drill.')
      : table([
        ['Operation', link],
        ['State', ({ kind, state }) => statusBadge(kind === 'rebalance' && state === 'done' ? 'planned' : state)],
        ['Started', ({ created }) => h('time', { datetime: created, title: moment(created) }, ago(created))],
        ['Outcome', ({ error, appliedWaves }) => error ?? (appliedWaves && `${count(appliedWaves.length, 'wave')} applied`), 'wide'],
      ], items.toReversed()))),
  ];
}
