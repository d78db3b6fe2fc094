// The clusters by region and zone: as a map, and one by one.
import { HEAT_LEGEND, heatmap } from '../../charts/heatmap.js';
import { meter } from '../../charts/meter.js';
import { h } from '../../lib/dom.js';
import { count, matches, money } from '../../lib/format.js';
import { href, param } from '../../lib/location.js';
import { amountText, shortName } from '../../lib/resources.js';
import { chosen, redrawn, searchBox, tabs } from '../../parts/controls.js';
import { badge, card, chips, empty, legend } from '../../parts/layout.js';
import { health, isClosed, isUnhealthy, resourcesOf, useOf } from './capacity.js';

const MOST_METERS = 5;

const regionOf = (cluster) => cluster.region || 'No region';

export const nodeCount = (cluster) => cluster.nodes || d3.sum(cluster.grades, (grade) => grade.nodes);

export function mapCard(clusters) {
  const choices = resourcesOf(clusters).map((name) => [name, name]);
  return choices.length > 0 && redrawn((redraw) => {
    const resource = chosen('resource', choices);
    const cells = clusters.map((cluster) => {
      const { whole, free, share, words } = useOf([cluster], resource);
      const [state] = health(cluster);
      return {
        group: regionOf(cluster), name: cluster.name, whole, free, share, alarm: isClosed(cluster),
        text: isClosed(cluster) ? h('b', state) : [h('b', amountText(resource, free)), ` free of ${amountText(resource, whole)}`],
        title: `${cluster.name} (${state}): ${words}`, href: href(['fleet', cluster.name]),
      };
    });
    return card('Where the room is', tabs('resource', 'Resource', choices, redraw),
      heatmap(d3.sort(cells.filter((cell) => cell.whole > 0), (cell) => cell.group, (cell) => -cell.free)),
      h('div.pager', h('span.muted', `Colour is how much of a cluster's ${resource} is taken.`), legend(...HEAT_LEGEND, ['alarm', 'closed'])));
  });
}

export function regionsCard(clusters) {
  let refresh;
  const regions = redrawn((redraw) => {
    refresh = redraw;
    const found = clusters.filter((cluster) => isFound(cluster, param('search')));
    return found.length === 0 ? empty('No cluster matches') : d3.sort(d3.group(found, regionOf), ([name]) => name).map(region);
  });
  return card('Clusters', searchBox('search', 'Name, zone, label or health', () => refresh()), h('div.regions', regions));
}

function isFound(cluster, search) {
  const { name, provider, zones, taints, labels } = cluster;
  // "Unhealthy" has "healthy" in it.
  if (isUnhealthy(cluster) && /\bhealthy/i.test(search)) return false;
  const states = [health(cluster)[0], isUnhealthy(cluster) && 'unhealthy', taints.length > 0 && 'tainted', cluster.cordoned && 'cordoned', isClosed(cluster) && 'closed'];
  const pairs = Object.entries(labels).map((pair) => pair.join('='));
  return matches(search, [name, provider, regionOf(cluster), ...states, ...zones, ...taints, ...pairs, ...resourcesOf([cluster])].filter(Boolean).join(' '));
}

function region([name, clusters]) {
  const zones = d3.sort(d3.group(clusters, (cluster) => cluster.zones.join(', ')), ([zone]) => zone);
  const zoned = clusters.some((cluster) => cluster.zones.length > 0);
  return h('section.region',
    h('h3', name, ' ', h('span.muted', count(clusters.length, 'cluster'))),
    h('div.zones', zones.map(([zone, same]) => h('div.zone', zoned && h('h4', zone || 'No zone'), h('div.zones', same.map(clusterBox))))));
}

function clusterBox(cluster) {
  const [state, tone] = health(cluster);
  const nodes = nodeCount(cluster);
  const uses = resourcesOf([cluster]).map((resource) => ({ resource, ...useOf([cluster], resource) }));
  const fullest = new Set(d3.sort(uses, (use) => -use.share).slice(0, MOST_METERS));
  return h('a.box.cluster', { href: href(['fleet', cluster.name]) },
    h('header', h('span.name', cluster.name), tone === 'good' ? h('i.dot', { role: 'img', title: state, 'aria-label': state }) : badge(state, tone)),
    h('span.muted', [cluster.provider, count(cluster.workloads, 'workload'), nodes > 0 && count(nodes, 'node'), cluster.bill > 0 && `bill ${money(cluster.bill)}`].filter(Boolean).join(' · ')),
    uses.length === 0 && h('span.muted', 'No capacity is reported'),
    h('div.minis', uses.filter((use) => fullest.has(use)).map(({ resource, whole, free, parts, words }) =>
      [h('span', { title: resource }, shortName(resource)), meter(parts, whole, `${resource}: ${words}`), h('span', `${amountText(resource, free)} free`)])),
    cluster.taints.length > 0 && chips(cluster.taints.map((taint) => shortName(taint).replace(/:\w+$/, '')), 'warn'));
}
