import { flow } from '../charts/flow.js';
import { bars } from '../charts/meter.js';
import { h } from '../lib/dom.js';
import { count, fullName, money, number } from '../lib/format.js';
import { chosen, redrawn, tabs } from '../parts/controls.js';
import { badge, card, columns, empty, tiles } from '../parts/layout.js';
import { ruleLink, workloadLink } from '../parts/links.js';
import { grounds, shares, statusBadge } from '../parts/placement.js';
import { pagedTable } from '../parts/table.js';

const KINDS = new Map([
  ['newlyPending', ['Newly pending', 'bad']],
  ['nowInBreach', ['Now in breach', 'warn']],
  ['newlyPlaced', ['Newly placed', 'good']],
  ['placedDifferently', ['Placed differently', 'info']],
  ['noLongerInBreach', ['No longer in breach', 'good']],
  ['newAdvisory', ['New advisory', 'warn']],
  ['fewerAdvisories', ['Fewer advisories', 'good']],
  ['priorityChanged', ['Another priority', 'info']],
  ['other', ['Status only', '']],
  ['stoppedByRebalance', ['Rebalance stops', 'bad']],
  ['movedByRebalance', ['Rebalance moves', 'info']],
  ['placedByRebalance', ['Rebalance places', 'good']],
  ['leftByRebalance', ['Rebalance leaves', '']],
]);
const ALWAYS_SHOWN = 4;

export const diffHeadline = ({ summary }) => `The new rules change ${number(summary.changed)} of ${count(summary.bindings, 'binding')}`;

export function diffResult({ summary, cost, changes }) {
  const figures = [...KINDS].map(([kind, [label, tone]]) => ({ label, tone, value: summary[kind] }));
  const moves = flow(changes.filter(({ change }) => !/ByRebalance|Advisor/.test(change)).map(({ from, to }) => ({ from: from?.clusters ?? [], to: to?.clusters ?? [] })));
  return [
    tiles(...figures.filter((figure, at) => at < ALWAYS_SHOWN || figure.value > 0),
      cost && { label: 'Cost', value: [cost.from, cost.to].map((bill) => (bill ? money(bill.after) : 'none')).join(' → '), note: 'under the old rules and the new' }),
    columns(changes.length > 0 && rulesCard(changes), moves && card('From the old plan to the new', null, moves)),
    changes.length > 0 ? changesCard(changes, summary) : card('Changes', null, empty('Every binding fares the same under both sets of rules')),
  ];
}

function rulesCard(changes) {
  const rules = d3.sort(d3.rollup(changes, (same) => same.length, (each) => each.rule), ([, amount]) => -amount);
  return card('Changes by rule', null, bars(rules.slice(0, 10).map(([rule, amount]) =>
    ({ label: ruleLink(rule) || 'No single rule', parts: [['used', amount]], text: h('b', number(amount)) }))));
}

function changesCard(changes, summary) {
  const kinds = [...KINDS].filter(([kind]) => summary[kind] > 0);
  const choices = [['', 'All'], ...kinds.map(([kind, [label]]) => [kind, label, h('b', number(summary[kind]))])];
  const side = (placement, other) => (placement
    ? h('span.chips', statusBadge(placement.status), placement.clusters.length > 0 && shares(placement.clusters),
      other && other.priority !== placement.priority && h('span.muted', `priority ${placement.priority ?? 0}`))
    : h('span.muted', 'absent'));
  return redrawn((redraw) => {
    const kind = chosen('change', choices);
    return card('Changes', kinds.length > 1 && tabs('change', 'Kind of change', choices, redraw, { changePage: '' }),
      pagedTable('change', [
        ['Binding', workloadLink],
        ['Change', (each) => badge(...KINDS.get(each.change))],
        ['Before', (each) => side(each.from, each.to)],
        ['After', (each) => side(each.to, each.from)],
        ['Why', grounds, 'wide'],
      ], changes.filter((each) => !kind || each.change === kind), { text: (each) => `${fullName(each)} ${each.rule} ${each.reason}` }));
  });
}
