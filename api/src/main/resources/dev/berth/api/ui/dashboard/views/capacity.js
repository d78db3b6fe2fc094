// A cluster of /v1/fleet: its health, and how its resources are taken.
import { bars, fullness } from '../../charts/meter.js';
import { h } from '../../lib/dom.js';
import { percent } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { amountOf, amountText, resourceNames, resourcesText } from '../../lib/resources.js';
import { card, empty, legend } from '../../parts/layout.js';
import { clusterLink, ruleLink, workloadLink } from '../../parts/links.js';
import { pagedTable } from '../../parts/table.js';
import { session } from '../session.js';

/** [text, tone] */
export function health({ ready, reported, terminating, cordoned, taints }) {
  const tainted = (key) => taints.some((taint) => taint.startsWith(`cluster.karmada.io/${key}`));
  if (terminating) return ['Being deleted', 'bad'];
  if (tainted('unreachable')) return ['Unreachable', 'bad'];
  if (!ready || tainted('not-ready')) return ['Not ready', 'bad'];
  if (!reported) return ['Never reported', 'bad'];
  if (cordoned) return ['Cordoned', 'warn'];
  return taints.length > 0 ? ['Tainted', 'warn'] : ['Healthy', 'good'];
}

export const isUnhealthy = (cluster) => health(cluster)[1] === 'bad';

export const isClosed = (cluster) => cluster.cordoned || isUnhealthy(cluster);

export const resourcesOf = (clusters) => resourceNames(clusters.map((cluster) => cluster.allocatable));

/** All but `over` add up to the whole. The server counts reservations as use, and more may be set aside than is left. */
function split(cluster, resource) {
  const [whole, reported, promised] = ['allocatable', 'used', 'reserved'].map((field) => amountOf(cluster[field], resource));
  const taken = Math.min(whole, reported);
  const used = Math.min(taken, Math.max(0, reported - promised));
  const aside = Math.min(whole - taken, d3.sum(cluster.holds, (hold) => amountOf(hold.amounts, resource)));
  const idle = whole - taken - aside;
  const closed = isClosed(cluster) ? idle : 0;
  return { whole, used, reserved: taken - used, aside, closed, free: idle - closed, over: reported - taken };
}

/** One resource, over the clusters that say how much of it they have. Its `share` is all that is not free. */
export function useOf(clusters, resource) {
  const splits = clusters.map((cluster) => split(cluster, resource)).filter((each) => each.whole > 0);
  const [whole, used, reserved, aside, closed, free, over] = ['whole', 'used', 'reserved', 'aside', 'closed', 'free', 'over']
    .map((part) => d3.sum(splits, (each) => each[part]));
  const share = (whole - free + (free > 0 ? 0 : over)) / whole;
  const text = (amount) => amountText(resource, amount);
  const taken = [[used, 'in use'], [reserved, 'reserved'], [aside, 'set aside'], [closed, 'closed']]
    .filter(([amount]) => amount > 0).map(([amount, word]) => `${text(amount)} ${word}, `);
  return {
    whole,
    free,
    share,
    parts: [[fullness(share), used], [`${fullness(share)}.pale`, reserved], ['set-aside', aside], ['closed', closed]],
    words: `${taken.join('')}${text(free)} free of ${text(whole)}${over > 0 ? `; ${text(over)} overbooked` : ''}`,
  };
}

export function capacityCard(clusters) {
  const rows = resourcesOf(clusters).map((resource) => {
    const { whole, share, parts, words } = useOf(clusters, resource);
    return { label: [resource, ' ', h('b', percent(share)), ' taken'], whole, parts, text: words };
  });
  return card('Capacity', legend(['any-use', 'In use'], ['any-use.pale', 'Reserved'], ['set-aside', 'Set aside'], ['closed', 'Closed'], ['free', 'Free']),
    rows.length > 0 ? bars(rows) : empty('No capacity is reported', 'A cluster without status.resourceSummary is taken to have room.'),
    clusters.some(isClosed) && h('p.muted', 'Room on a cluster that is unhealthy or cordoned is closed to new work, and does not count as free.'));
}

export function setAsideCard(clusters) {
  const rows = clusters.flatMap(({ name, holds }) => holds.map((hold) => ({ ...hold, name })));
  return rows.length > 0 && card('Room set aside', 'Kept from other work, as it comes free', pagedTable('aside', [
    ['Cluster', (row) => clusterLink(row.name)],
    ['Up to', (row) => resourcesText(row.amounts), 'wide'],
    ['For', owner, 'wide'],
  ], rows, { size: 5 }));
}

function owner({ binding, rollout, reason, rule }) {
  if (binding) return h('p', workloadLink(binding), ', which has waited longest');
  if (rollout && session.operator) return h('p', 'The waves that are left of ', h('a', { href: href(['operations', rollout]) }, `rollout ${rollout.slice(0, 8)}`));
  return h('p', reason, ' ', ruleLink(rule));
}
