import { h } from '../../lib/dom.js';
import { capital, count, number } from '../../lib/format.js';
import { href } from '../../lib/location.js';
import { badge, callout, list } from '../../parts/layout.js';
import { statusBadge } from '../../parts/placement.js';
import { drainedBy } from '../../results/rebalance.js';
import { attempt, confirmed, writeButton } from '../actions.js';
import { get, post } from '../api.js';
import { session, whyReadOnly } from '../session.js';

const ADVICE = {
  'awaiting-approval': "Room is set aside for the waves that are left. Let each wave's work become healthy before the next.",
  running: 'The approved waves are being committed.',
  waiting: 'It goes on by itself once the clusters report the room, which is set aside for it.',
  paused: 'No further wave starts. Its room stays set aside.',
  stale: 'The fleet has changed, so no room is set aside for it any more.',
  cancelled: 'What it has moved stays where it is.',
  done: 'Every wave of this plan has been committed.',
};

export const rolloutBadge = ({ state }) => statusBadge(state.replace('-', ' '));

export const isOpen = ({ state }) => state !== 'done' && state !== 'cancelled';

/** For other pages than the rollout's own. */
export function rolloutNotice({ id, state, kind, goals, done, waves }) {
  return callout(state === 'stale' ? 'bad' : 'info', `A rollout is ${state.replace('-', ' ')}`,
    h('p', h('a', { href: href(['operations', id]) }, kind === 'undo' ? 'Undo' : goals.join(', ')), `: ${number(done)} of ${count(waves, 'wave')} applied.`));
}

const STALE = 'the plan is stale: ';

/** Posts an action. Where the plan is stale, gives why instead of failing. */
async function send(id, action, params) {
  try {
    return await post(['rollouts', id, action], params);
  } catch (refusal) {
    if (refusal.status === 409 && refusal.message.startsWith(STALE)) return { id, refusal: refusal.message.slice(STALE.length) };
    throw refusal;
  }
}

/**
 * Where a plan's rollout stands, and what can be done with it. `rollout` is missing until a job is approved,
 * and `refusal` says why the server would not begin it. changed(refusal) has both loaded again.
 */
export function approval({ id, rollout, refusal }, { waves, goals = [] }, outcome, changed) {
  const { state = 'awaiting-approval', approved = 0, done = 0, reasons = [], cordoned = [], kind = 'rebalance', replaces } = rollout ?? {};
  const drained = drainedBy(goals.map(({ goal }) => goal));
  const standalone = session.mode === 'standalone';
  const [verb, clusters] = kind === 'undo' ? ['uncordons', cordoned] : ['cordons', standalone ? drained : []];
  if (waves.length === 0 && clusters.length === 0 && !rollout) return null;

  const act = (action, { question, of = id } = {}) => attempt(outcome, async () => {
    if (question && !await confirmed(...question)) return;
    const answer = await send(of, action);
    if (answer.id === of) changed(answer.refusal);
    else window.location.hash = href(['operations', answer.id]);
  });
  const approve = (last) => attempt(outcome, async () => {
    const moves = waves.slice(approved, last).flatMap((wave) => wave.moves);
    const dips = moves.filter((move) => move.dip).length;
    const text = `This changes ${count(moves.length, 'binding')}${dips > 0 ? `, and ${number(dips)} of them will dip` : ''}. `
      + (approved === 0 && clusters.length > 0 ? `It ${verb} ${clusters.join(', ')}. ` : '')
      + 'Each wave waits for its room and is verified again first.';
    const title = last === 0 ? 'Apply the plan?' : last - approved > 1 ? `Apply ${last - approved} waves in turn?` : `Apply wave ${last}?`;
    if (await confirmed(title, text, 'Apply')) {
      changed((await send(id, 'approve', last > 0 ? { wave: last } : {})).refusal);
    }
  });

  const open = isOpen({ state });
  const halted = state === 'paused' || state === 'stale';
  const refused = refusal && state === 'awaiting-approval';
  const stale = refused || state === 'stale';
  const approvable = open && !halted && !refused && (approved < waves.length || waves.length === 0);
  const replannable = kind === 'rebalance' && (stale || ['waiting', 'paused', 'cancelled'].includes(state));
  return [
    h('section.card.approval',
      h('div',
        h('h2', `${number(done)} of ${count(waves.length, 'wave')} applied `, rollout && rolloutBadge(rollout), goals.some(({ goal, met }) => !met && goal !== 'cost') && [' ', badge('Falls short of a goal', 'warn')]),
        h('p.muted', (open && whyReadOnly()) || (refused ? 'Nothing more was moved.' : open && approved === 0 ? 'Review the moves below first.' : ADVICE[state])),
        kind === 'rebalance' && cordoned.length > 0 && h('p.muted', 'It cordoned ',
          cordoned.map((name, at) => [at > 0 && ', ', h('a', { href: href(['fleet', name]) }, name)]), '.')),
      h('div.actions',
        (done > 0 || (kind === 'rebalance' && cordoned.length > 0)) && writeButton('undo', 'Plan an undo', act('undo')),
        rollout && open && writeButton('end', 'End the rollout',
          act('cancel', { question: ['End the rollout?', 'What has moved stays, and the room that is set aside goes to other work.', 'End it'] })),
        open && !halted && approved > 0 && writeButton('pause', 'Pause', act('pause')),
        replannable && writeButton('replan', done > 0 ? 'Plan the remainder again' : 'Plan again', act('replan'), { style: stale ? 'primary' : '' }),
        kind === 'undo' && stale && writeButton('replan', 'Plan the undo again', act('undo', { of: replaces }), { style: 'primary' }),
        halted && writeButton('resume', state === 'stale' ? 'Try again' : 'Resume', act('resume'), { style: state === 'paused' ? 'primary' : '' }),
        // On a control plane, each wave has to be healthy before the next.
        approvable && standalone && waves.length - approved > 1 && writeButton('all', 'Approve all', approve(waves.length)),
        approvable && (standalone || approved === done) && writeButton('next', waves.length === 0 ? 'Approve' : `Approve wave ${approved + 1}`,
          approve(Math.min(approved + 1, waves.length)), { style: 'primary' }))),
    state === 'waiting' && callout('warn', `Wave ${done + 1} waits for room`, list(reasons)),
    stale && callout('bad', `Wave ${done + 1} is stale`, list(refusal ? [refusal] : reasons)),
    state === 'cancelled' && callout('info', capital(reasons[0] ?? 'it was cancelled')),
  ];
}
