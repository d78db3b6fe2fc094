import { h } from '../../lib/dom.js';
import { count, number } from '../../lib/format.js';
import { callout } from '../../parts/layout.js';
import { attempt, confirmed, writeButton } from '../actions.js';
import { post } from '../api.js';
import { session, whyReadOnly } from '../session.js';

/** The buttons that commit a rebalance: its next wave, or all that are left. */
export function approval({ id, appliedWaves = [] }, waves, outcome, applied) {
  const left = d3.range(1, waves.length + 1).filter((wave) => !appliedWaves.includes(wave));
  if (waves.length === 0) return null;
  if (left.length === 0) return callout('good', 'Applied', 'Every wave of this plan has been committed.');
  const approve = (chosen, params) => attempt(outcome, async () => {
    const moves = chosen.flatMap((wave) => waves[wave - 1].moves);
    const dips = moves.filter((move) => move.dip).length;
    const text = `This changes ${count(moves.length, 'binding')}${dips > 0 ? `, and ${number(dips)} of them will dip` : ''}. `
      + 'The moves are verified again first, and nothing changes if they no longer hold.';
    if (await confirmed(chosen.length > 1 ? `Apply ${chosen.length} waves at once?` : `Apply wave ${chosen[0]}?`, text, 'Apply')) {
      await post(['jobs', id, 'apply'], params);
      applied();
    }
  });
  const advice = left.length > 1 ? "Let each wave's work become healthy before the next." : 'Review the moves below first.';
  return h('section.card.approval',
    h('div', h('h2', `${number(waves.length - left.length)} of ${count(waves.length, 'wave')} applied`), h('p.muted', whyReadOnly() || advice)),
    h('div.actions',
      // On a control plane, each wave has to be healthy before the next.
      left.length > 1 && session.mode === 'standalone' && writeButton('all', 'Approve all', approve(left, {})),
      writeButton('next', `Approve wave ${left[0]}`, approve([left[0]], { wave: left[0] }), { style: 'primary' })));
}
