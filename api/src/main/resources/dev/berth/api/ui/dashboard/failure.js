import { h } from '../lib/dom.js';
import { capital, number } from '../lib/format.js';
import { callout, list } from '../parts/layout.js';

const MOST_PROBLEMS = 20;
const TITLES = { 400: 'That cannot be done as it is', 404: 'Not found', 409: 'Things have changed', 429: 'The server is busy' };

/** A failed call, in words. With `retry`, a button tries again where that may help. */
export function failure({ status, title = 'Something went wrong', message, problems = [] }, retry) {
  const faults = problems.slice(0, MOST_PROBLEMS).map(({ object, field, message: fault }) =>
    [object && `${object}: `, field && [h('code', field), ' '], fault]);
  return callout('bad', TITLES[status] ?? title,
    faults.length > 0 ? list(faults) : h('p', capital(message ?? '')),
    problems.length > MOST_PROBLEMS && h('p', `And ${number(problems.length - MOST_PROBLEMS)} more.`),
    retry && status !== 404 && h('button', { type: 'button', onclick: retry }, 'Try again'));
}
