import { flow } from '../charts/flow.js';
import { bars } from '../charts/meter.js';
import { h } from '../lib/dom.js';
import { count, number, some } from '../lib/format.js';
import { setParams } from '../lib/location.js';
import { resourcesText } from '../lib/resources.js';
import { chosen, redrawn } from '../parts/controls.js';
import { callout, card, empty, fold, labelChips, legend, list, tiles } from '../parts/layout.js';
import { paged, pagedTable } from '../parts/table.js';
import { caveats } from './caveats.js';
import { placementTable } from './placements.js';

const failedOf = ({ losses, survived, undecided = 0 }) => losses - survived - undecided;

export function drillHeadline({ summary }) {
  const { losses, undecided } = summary;
  const failed = failedOf(summary);
  if (losses === 1 && failed > 0) return 'This loss would strand work';
  if (failed > 0) return `${number(failed)} of ${count(losses, 'loss', 'losses')} would strand work`;
  if (undecided) return `Cut short with ${number(undecided)} of ${count(losses, 'loss', 'losses')} undecided`;
  return `The fleet survives ${losses === 1 ? 'this loss' : `each of ${number(losses)} losses`}`;
}

export function drillResult(drill) {
  const { summary, recommendation } = drill;
  const losses = d3.sort(drill.losses, (loss) => -loss.stranded, (loss) => -loss.moved);
  const worst = losses[0];
  return [
    tiles(
      { label: 'Losses tried', value: summary.tried, note: `of ${number(summary.losses)}` },
      { label: 'Survived', value: summary.survived, tone: 'good', note: 'with nothing stranded' },
      { label: 'Not survived', value: failedOf(summary), tone: 'bad' },
      summary.undecided > 0 && { label: 'Undecided', value: summary.undecided, note: 'as the drill was cut short' },
      worst?.stranded > 0 && { label: 'Most stranded', value: worst.stranded, tone: 'bad', note: `by losing ${worst.name}` }),
    caveats(drill),
    worst && redrawn((redraw) => {
      const name = chosen('loss', losses.map((loss) => [loss.name]));
      return [losses.length > 1 && lossesCard(losses, name, redraw), lossCard(losses.find((loss) => loss.name === name))];
    }),
    recommendation && quotasCard(recommendation),
  ];
}

function lossesCard(losses, current, redraw) {
  const most = d3.max(losses, (loss) => loss.moved + loss.stranded);
  const bar = ({ name, moved, stranded }) => ({
    label: h('button.link', {
      type: 'button', 'data-key': `loss-${name}`, 'aria-pressed': String(name === current),
      onclick: () => {
        setParams({ loss: name, displacedPage: '', displacedStatus: '' });
        redraw();
      },
    }, name),
    parts: [['full', stranded], ['kept', moved]],
    text: [stranded > 0 && [h('b', `${number(stranded)} stranded`), ', '], `${number(moved)} moved`],
  });
  return card('Each loss', legend(['full', 'Stranded'], ['kept', 'Moved']),
    paged('losses', losses, (page) => h('div.two', bars(page.map(bar), most)), { text: (loss) => loss.name, size: 12 }));
}

function lossCard({ name, clusters, workloads, short, add }) {
  // As the drill gives them, since a shortfall must not be rounded down.
  const exact = (amounts) => Object.entries(amounts).map(([resource, amount]) => `${amount} ${resource}`).join(', ');
  const lacking = exact(short);
  const additions = Object.entries(add).map(([cluster, amounts]) => `${exact(amounts)} to ${cluster}`).join('; ');
  // A stranded binding still names the lost clusters, but nothing runs there.
  const after = workloads.map((each) => ({ ...each, clusters: each.clusters.filter((share) => !clusters.includes(share.name)) }));
  return card(`Losing ${name}`, clusters.length > 1 && some(clusters, 4),
    lacking && callout('bad', 'The rest of the fleet is short', `It lacks ${lacking}. Add ${additions}.`),
    workloads.length === 0
      ? empty('Nothing would have to move')
      : [flow(after.map((each) => ({ from: each.before, to: each.clusters }))), placementTable('displaced', after)]);
}

function quotasCard({ quotas, excess }) {
  return card('Recommended quotas', 'Under these, no loss crowds anything out',
    pagedTable('quota', [
      ['Namespace', (quota) => quota.namespace],
      ['Uses now', (quota) => resourcesText(quota.used)],
      ['Quota', (quota) => labelChips(quota.overall)],
    ], quotas, { size: 10 }),
    excess.length > 0 && fold('excess', `${count(excess.length, 'binding')} beyond these quotas`, paged('excess', excess, list)));
}
