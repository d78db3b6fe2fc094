import { h } from '../../lib/dom.js';
import { capital, count, moment, number } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { callout, card, heading } from '../../parts/layout.js';
import { drillHeadline, drillResult } from '../../results/drill.js';
import { rebalanceHeadline, rebalanceResult, undoResult } from '../../results/rebalance.js';
import { attempt, writeButton } from '../actions.js';
import { get, post, Problem } from '../api.js';
import { live } from '../live.js';
import { session } from '../session.js';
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
  let [result, body] = [null, null];
  async function load() {
    const [jobs, rollouts] = await Promise.all([get(['jobs']), get(['rollouts'])]);
    const rollout = rollouts.items.find((each) => each.id === id);
    // An undo is a rollout that no job has planned.
    const job = jobs.items.find((each) => each.id === id) ?? (rollout && { ...rollout, state: 'done' });
    if (!job && !result) throw new Problem(404, { detail: 'the server keeps only its last eight jobs, and across a restart only those that were approved' });
    if (!job) throw new Problem(410, { title: 'The server no longer has this job' });
    if (job.state === 'done') result ??= (await get([rollout ? 'rollouts' : 'jobs', id])).result;
    return { ...job, rollout };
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
      job.state === 'failed' && callout('bad', 'The job failed', h('p', capital(job.error ?? ''))),
      job.state === 'cancelled' && callout('info', 'The job was cancelled'),
      result?.waves && approval(id, result, job.rollout, outcome, page.reload),
      body,
    ];
  }, { pace: 300, polls: underWay });
  const cancel = attempt(outcome, () => post(['jobs', id, 'cancel']));
  return page;
}

function progress({ state, progress: { done, total } }, unit, cancel) {
  // Cancelling changes nothing in the fleet, so only the token can bar it.
  const barred = session.access === 'read-write' ? '' : 'This needs a read-write token.';
  return card(state === 'queued' ? 'Waiting for an earlier job' : 'Working', writeButton('cancel', 'Cancel', cancel, { barred }),
    h('progress', { 'aria-label': 'Progress', max: total || null, value: total > 0 ? done : null }),
    h('p.muted', total > 0 ? `${number(done)} of ${number(total)} ${unit}. ` : '', 'It goes on if you leave this page.'));
}
