import { bars } from '../charts/meter.js';
import { h } from '../lib/dom.js';
import { capital, number } from '../lib/format.js';
import { chosen, redrawn, tabs } from '../parts/controls.js';
import { card } from '../parts/layout.js';
import { ruleLink, workloadLink } from '../parts/links.js';
import { breachSize, modeBadge, searchText, statusBadge, where, why } from '../parts/placement.js';
import { pagedTable } from '../parts/table.js';

const MOST_CAUSES = 8;
const ORDER = ['Pending', 'Stranded', 'Partial', 'Adrift', 'Placed', 'Moved', 'Suspended', 'Kept'];

export const statusOf = ({ status, drift }) => (status === 'Kept' && drift ? 'Adrift' : status);

/** A table of placements, with what needs attention first. */
export function placementTable(key, placements, name = workloadLink) {
  const groups = d3.sort(d3.group(placements, statusOf), ([status]) => ORDER.indexOf(status));
  const all = groups.flatMap(([, same]) => same);
  const choices = [['', all], ...groups].map(([status, same]) => [status, status || 'All', h('b', number(same.length))]);
  const filter = `${key}Status`;
  return redrawn((redraw) => [
    groups.length > 1 && tabs(filter, 'Status', choices, redraw, { [`${key}Page`]: '' }),
    pagedTable(key,
      [['Binding', name], ['Status', (each) => statusBadge(statusOf(each))], ['Where', where], ['Why', why, 'wide']],
      groups.find(([status]) => status === chosen(filter, choices))?.[1] ?? all,
      { text: searchText }),
  ]);
}

/** Causes are {cause, rule, workloads}, the commonest first. */
export function causeBars(causes, link = (text) => text) {
  return bars(causes.slice(0, MOST_CAUSES).map(({ cause, rule, workloads }) => ({
    label: [link(capital(cause || 'other'), cause), ' ', ruleLink(rule)],
    parts: [['full', workloads]],
    text: h('b', number(workloads)),
  })));
}

export function advisoriesCard(placements) {
  const groups = d3.groups(placements.flatMap((each) => each.advisories ?? []), (each) => `${each.unit} ${each.rule}`).map(([, same]) => same);
  return groups.length > 0 && card('Advisories', 'Breaches of rules that are soft or only warn',
    pagedTable('advisory', [
      ['Rule', ([first]) => ruleLink(first.rule)],
      ['Mode', ([first]) => modeBadge(first.enforcement)],
      ['Bindings', (same) => number(same.length), 'number'],
      ['Broken by', (same) => breachSize(d3.sum(same, (each) => each.size), same[0].unit), 'number'],
    ], d3.sort(groups, (same) => -same.length), { size: 10 }));
}

export function causesCard(placements) {
  const waiting = placements.filter(({ status }) => status === 'Pending' || status === 'Partial');
  const causes = d3.flatRollup(waiting, (same) => same.length, (each) => each.cause ?? '', (each) => each.rule)
    .map(([cause, rule, workloads]) => ({ cause, rule, workloads }));
  return causes.length > 0 && card('Why work waits', causes.length > MOST_CAUSES && `The commonest of ${number(causes.length)} causes`,
    causeBars(d3.sort(causes, (each) => -each.workloads)));
}
