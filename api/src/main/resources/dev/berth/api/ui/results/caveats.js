import { count } from '../lib/format.js';
import { callout, list } from '../parts/layout.js';
import { paged } from '../parts/table.js';

/** What a reader must know before trusting a result. */
export function caveats({ verified, ending = 'Complete', warnings = [] }) {
  return [
    verified === false && callout('warn', 'Unverified', "This is Karmada's answer, under the built-in rules only. It may break constraints."),
    ending !== 'Complete' && callout('warn', ending === 'TimeLimit' ? 'The time limit cut the search short' : 'The search was interrupted',
      'This is the best result so far, and another run may differ.'),
    warnings.length > 0 && callout('warn', count(warnings.length, 'warning'), paged('warning', warnings, list, { size: 5 })),
  ];
}
