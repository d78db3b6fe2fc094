import { h } from '../../lib/dom.js';
import { capital, count, moment, number } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { callout, card, heading } from '../../parts/layout.js';
import { drillHeadline, drillResult } from '../../results/drill.js';
import { rebalanceHeadline, rebalanceResult, undoResult } from '../../results/rebalance.js';
import { attempt, writeButton } from '../actions.js';
import { get, post, Problem } from '../api.js';
import { live } from '../live.js';
import { whyBarred } from '../session.js';
import { approval } from './approval.js';

const KINDS = {
  rebalance: { headline: rebalanceHeadline, body: rebalanceResult, unit: 'bindings placed' },
  undo: { headline: ({ waves }) => `Undo in ${count(waves.length, 'wave')}`, body: undoResult },
  drill: { headline: drillHeadline, body: drillResult, unit: 'losses tried' },
};

const underWay = ({ state }) => state === 'queued' || state === 'running';

export function jobView(id) {
  const outcome = h('div');
  // A result can be large and never changes, so it is fetched and drawn once. The list has all else.
  let [result, body, last, refusal] = [null, null, null, ''];
  async function load() {
    const [jobs, rollouts] = await Promise.all([get(['jobs']), get(['rollouts'])]);
    const rollout = rollouts.items.find((each) => each.id === id);
    // An undo is a rollout that no job has planned.
    const job = jobs.items.find((each) => each.id === id) ?? (rollout && { ...rollout, state: 'done' });
    if (!job && !result) throw new Problem(404, { detail: 'the server keeps only its last eight jobs, and across a restart only those that were approved' });
    if (!job) return { ...last, gone: true };
    if (job.state === 'done') result ??= (await get([rollout ? 'rollouts' : 'jobs', id])).result;
    last = job;
    return { ...job, rollout, refusal };
  }
  const page = live(load, (job) => {
    const kind = KINDS[job.kind];
    body ??= result && h('div.stack', kind.body(result));
    return [
      heading(result ? kind.headline(result) : capital(job.kind), {
        above: [h('a', { href: href(['operations']) }, 'Operations'), ` / ${capital(job.kind)} of ${moment(job.created)}`],
      }),
      outcome,
      underWay(job) && progress(job, kind.unit, cancel),
      job.state === 'failed' && callout('bad', `The ${job.kind} failed`, h('p', capital(job.error ?? ''))),
      job.state === 'cancelled' && callout('info', `The ${job.kind} was cancelled`),
      job.gone ? forgotten(result) : result?.waves && approval(job, result, outcome, changed),
      body,
    ];
  }, { pace: 300, polls: underWay });
  function changed(refused = '') {
    refusal = refused;
    return page.reload();
  }
  const cancel = attempt(outcome, () => post(['jobs', id, 'cancel']));
  return page;
}

function forgotten({ goals }) {
  return callout('warn', 'The server no longer has this operation', h('p', 'It keeps only its last eight, and across a restart only those that were approved. ',
    goals && h('a', { href: href(['operations'], { goals: goals.map(({ goal }) => goal).join(', ') }) }, 'Plan it again')));
}

function progress({ state, progress: { done, total } }, unit, cancel) {
  // Cancelling changes nothing in the fleet, so a shadow or a standby may do it too.
  return card(state === 'queued' ? 'Waiting for an earlier rebalance or drill' : 'Working', writeButton('cancel', 'Cancel', cancel, { barred: whyBarred() }),
    h('progress', { 'aria-label': 'Progress', max: total || null, value: total > 0 ? done : null }),
    h('p.muted', total > 0 ? `${number(done)} of ${number(total)} ${unit}. ` : '', 'It goes on if you leave this page.'));
}
