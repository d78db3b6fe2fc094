import { bars } from '../charts/meter.js';
import { h } from '../lib/dom.js';
import { percent } from '../lib/format.js';
import { amountOf, amountText, resourceNames, resourcesText } from '../lib/resources.js';
import { chosen, redrawn, tabs } from '../parts/controls.js';
import { card, legend } from '../parts/layout.js';
import { clusterLink } from '../parts/links.js';
import { paged } from '../parts/table.js';

/** Each cluster's use before and after a plan, the largest change first. */
export function useCard(clusters) {
  const choices = resourceNames(clusters.map((cluster) => cluster.allocatable)).map((name) => [name, name]);
  return choices.length > 0 && redrawn((redraw) => {
    const resource = chosen('resource', choices);
    const rows = clusters
      .map(({ name, allocatable, before, after, growth }) =>
        ({ name, growth, whole: amountOf(allocatable, resource), before: amountOf(before, resource), after: amountOf(after, resource) }))
      .filter((row) => row.whole > 0);
    const ranked = d3.sort(rows, (row) => -Math.abs(row.after - row.before) / row.whole, (row) => -row.after / row.whole);
    return card('Use before and after',
      tabs('resource', 'Resource', choices, redraw, { usePage: '' }),
      legend(['kept', 'Stays'], ['used', 'Added'], ['freed', 'Freed']),
      paged('use', ranked, (page) => h('div.two', bars(page.map((row) => bar(row, resource)))), { text: (row) => row.name, size: 20 }));
  });
}

function bar({ name, growth, whole, before, after }, resource) {
  return {
    label: [clusterLink(name), growth && h('span.muted', ` grows by ${resourcesText(growth)}`)],
    whole: Math.max(whole, before, after),
    parts: [['kept', Math.min(before, after)], ['used', after - before], ['freed', before - after]],
    text: [percent(before / whole) !== percent(after / whole) && `${percent(before / whole)} → `, h('b', percent(after / whole)), ` of ${amountText(resource, whole)}`],
  };
}
