// A cluster of /v1/fleet: its health, and how its resources are taken.
import { bars, fullness } from '../../charts/meter.js';
import { h } from '../../lib/dom.js';
import { percent } from '../../lib/format.js';
import { amountOf, amountText, resourceNames } from '../../lib/resources.js';
import { card, empty, legend } from '../../parts/layout.js';

/** [text, tone] */
export function health({ ready, terminating, cordoned, taints }) {
  const tainted = (key) => taints.some((taint) => taint.startsWith(`cluster.karmada.io/${key}`));
  if (terminating) return ['Being deleted', 'bad'];
  if (tainted('unreachable')) return ['Unreachable', 'bad'];
  if (!ready || tainted('not-ready')) return ['Not ready', 'bad'];
  if (cordoned) return ['Cordoned', 'warn'];
  return taints.length > 0 ? ['Tainted', 'warn'] : ['Healthy', 'good'];
}

export const resourcesOf = (clusters) => resourceNames(clusters.map((cluster) => cluster.allocatable));

/** One resource, over the clusters that say how much of it they have. The server counts reservations as use. */
export function useOf(clusters, resource) {
  const known = clusters.filter((cluster) => amountOf(cluster.allocatable, resource) > 0);
  const [whole, used, reserved, setAside] = ['allocatable', 'used', 'reserved', 'setAside']
    .map((field) => d3.sum(known, (cluster) => amountOf(cluster[field], resource)));
  const headroom = d3.sum(known, ({ allocatable, used: taken, setAside: kept }) =>
    Math.max(0, amountOf(allocatable, resource) - amountOf(taken, resource) - amountOf(kept, resource)));
  const share = used / whole;
  const text = (amount) => amountText(resource, amount);
  const holds = [reserved > 0 && `${text(reserved)} reserved`, setAside > 0 && `${text(setAside)} set aside`];
  return {
    whole,
    share,
    parts: [[fullness(share), used - reserved], [`${fullness(share)}.pale`, reserved], ['aside', setAside]],
    words: [...holds, `${text(headroom)} free of ${text(whole)}`].filter(Boolean).join(', '),
  };
}

export function capacityCard(clusters) {
  const rows = resourcesOf(clusters).map((resource) => {
    const { whole, share, parts, words } = useOf(clusters, resource);
    return { label: [resource, ' ', h('b', percent(share))], whole, parts, text: words };
  });
  return card('Capacity', legend(['used', 'In use'], ['used.pale', 'Reserved'], ['aside', 'Set aside'], ['free', 'Headroom']),
    rows.length > 0 ? bars(rows) : empty('No capacity is reported', 'A cluster without status.resourceSummary is taken to have room.'));
}
