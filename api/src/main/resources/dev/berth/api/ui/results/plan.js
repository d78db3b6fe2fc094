import { count, number } from '../lib/format.js';
import { card, columns, empty, tiles } from '../parts/layout.js';
import { table } from '../parts/table.js';
import { caveats } from './caveats.js';
import { costCards, costTile } from './cost.js';
import { advisoriesCard, causesCard, placementTable, statusOf } from './placements.js';
import { useCard } from './use.js';

export function planHeadline({ summary, clusters }) {
  const waiting = summary.pending > 0 ? `${number(summary.pending)} pending` : 'none pending';
  return `${count(summary.bindings, 'binding')} on ${count(clusters.length, 'cluster')}, ${waiting}`;
}

export function planResult(plan) {
  const { summary } = plan;
  const adrift = plan.placements.filter((each) => statusOf(each) === 'Adrift').length;
  const bound = summary.optimal ? 'the count is optimal' : `at most ${number(summary.gap)} more could fit`;
  return [
    tiles(
      { label: 'Placed', value: summary.placed, tone: 'good', note: plan.verified && bound },
      { label: 'Kept', value: summary.kept - adrift, note: 'left unchanged' },
      adrift > 0 && { label: 'Adrift', value: adrift, tone: 'warn', note: 'kept, in breach of a rule' },
      { label: 'Pending', value: summary.pending, tone: 'bad', note: 'with no valid layout' },
      summary.partial > 0 && { label: 'Partial', value: summary.partial, tone: 'warn' },
      summary.suspended > 0 && { label: 'Suspended', value: summary.suspended },
      plan.verified && { label: 'Gain', value: summary.gain, tone: summary.gain > 0 && 'good', note: 'over one-at-a-time scheduling' },
      costTile(plan.cost)),
    caveats(plan),
    costCards(plan.cost),
    columns(causesCard(plan.placements), plan.priorities.length > 1 && prioritiesCard(plan)),
    advisoriesCard(plan.placements),
    useCard(plan.clusters),
    card('Bindings', null, plan.placements.length > 0 ? placementTable('binding', plan.placements) : empty('The input has no binding')),
  ];
}

function prioritiesCard({ priorities, verified }) {
  const figure = (title, field) => [title, (tier) => number(tier[field]), 'number'];
  const comparisons = verified ? [figure('One at a time', 'oneAtATime'), figure('At most', 'bound')] : [];
  return card('Priorities', null,
    table([['Priority', (tier) => tier.priority], figure('To decide', 'bindings'), figure('Placed', 'placed'), ...comparisons], priorities));
}
