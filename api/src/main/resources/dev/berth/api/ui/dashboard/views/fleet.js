import { h } from '../../lib/dom.js';
import { count, money, number, some } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { card, columns, empty, heading, tiles } from '../../parts/layout.js';
import { ruleLink } from '../../parts/links.js';
import { modeBadge } from '../../parts/placement.js';
import { pagedTable } from '../../parts/table.js';
import { causeBars } from '../../results/placements.js';
import { get } from '../api.js';
import { live } from '../live.js';
import { session } from '../session.js';
import { isOpen, rolloutNotice } from './approval.js';
import { capacityCard, health, setAsideCard, isUnhealthy } from './capacity.js';
import { differencesNotice } from './differences.js';
import { quotasCard } from './quotas.js';
import { mapCard, regionsCard } from './regions.js';

const MOST_CAUSES = 4;

export function fleetView() {
  return [
    heading('Fleet'),
    session.mode === 'shadow' && differencesNotice(),
    session.operator && live(() => get(['rollouts']), ({ items }) => items.filter(isOpen).map(rolloutNotice)),
    live(() => get(['fleet']), overview),
  ];
}

function overview(fleet) {
  return [
    totals(fleet),
    fleet.clusters.length === 0
      ? card('Clusters', null, empty('No clusters yet', 'Start the server with ', h('code', '-f clusters.yaml'), ', or ',
        h('a', { href: href(['manifest']) }, 'paste your Cluster objects'), '.'))
      : [
        columns(capacityCard(fleet.clusters), waitsCard(fleet)),
        columns(setAsideCard(fleet.clusters), breachesCard(fleet)),
        mapCard(fleet.clusters),
        regionsCard(fleet.clusters),
      ],
    quotasCard(fleet.quotas),
  ];
}

function totals({ clusters, states, bill }) {
  const unhealthy = clusters.filter(isUnhealthy).map((cluster) => cluster.name);
  const unpriced = clusters.filter((cluster) => cluster.bill === undefined).length;
  const tainted = clusters.filter((cluster) => health(cluster)[1] === 'warn').length;
  const regions = new Set(clusters.map((cluster) => cluster.region).filter(Boolean)).size;
  const state = (label, tone, note) =>
    ({ label, tone, note, value: states[label.toLowerCase()], href: href(['workloads'], { state: label.toLowerCase() }) });
  return tiles(
    { label: 'Clusters', value: clusters.length, note: regions > 0 && `in ${count(regions, 'region')}` },
    { label: 'Unhealthy', value: unhealthy.length, tone: 'bad', note: [some(unhealthy, 2) || 'clusters', tainted > 0 && `; ${number(tainted)} more tainted or cordoned`] },
    { label: 'Workloads', value: d3.sum(Object.values(states)), note: `${number(states.placed)} placed`, href: href(['workloads']) },
    state('Pending', 'bad', 'waiting to be placed'),
    states.partial > 0 && state('Partial', 'warn', 'placed in part'),
    state('Adrift', 'warn', 'in breach of a rule'),
    states.suspended > 0 && state('Suspended', 'info', 'left unchanged'),
    bill !== undefined && { label: 'Bill', value: money(bill), note: unpriced > 0 ? `no price on ${count(unpriced, 'cluster')}` : "at the rules' prices", href: session.operator && href(['operations'], { goals: 'cost' }) });
}

function breachesCard({ breaches }) {
  return breaches.length > 0 && card('Rules that are broken', null, pagedTable('breach', [
    ['Rule', ({ rule }) => ruleLink(rule)],
    ['Mode', ({ enforcement }) => modeBadge(enforcement)],
    ['By', ({ rule, workloads }) => h('a', { href: href(['workloads'], { rule }) }, count(workloads, 'workload')), 'wide'],
  ], breaches, { size: 5 }));
}

function waitsCard({ causes }) {
  return card('Why work waits', causes.length > MOST_CAUSES && 'The commonest causes', causes.length === 0
    ? empty('Nothing is waiting', 'No workload is pending or partly placed.')
    : causeBars(causes.slice(0, MOST_CAUSES), (text, cause) => h('a.name', { href: href(['workloads'], { cause }) }, text)));
}
