import { h } from '../../lib/dom.js';
import { count, matches, money, number } from '../../lib/format.js';
import { href, param } from '../../lib/location.js';
import { redrawn, searchBox } from '../../parts/controls.js';
import { badge, callout, card, empty, fold, heading, list } from '../../parts/layout.js';
import { ruleLink } from '../../parts/links.js';
import { modeBadge } from '../../parts/placement.js';
import { get } from '../api.js';
import { live } from '../live.js';

/** A comment, a string or a keyword. */
const TOKEN = /(\/\/.*|"(?:[^"\\]|\\.)*"|\b(?:rule|when|then|end|not|exists|from|accumulate|collect|salience)\b)/;

export function rulesView() {
  const load = () => Promise.all([get(['rules']), get(['status']), get(['fleet'])]).then(([{ items }, { rules }, { breaches }]) => {
    const broken = new Map(breaches.map(({ rule, workloads }) => [rule, workloads]));
    return { items: items.map((rule) => ({ ...rule, broken: broken.get(rule.name) ?? 0 })), ...rules };
  });
  return [heading('Rules'), live(load, ({ items, hash, problems, wholeFleet }) => {
    const rules = d3.sort(items, (rule) => rule.builtIn);
    const name = param('rule') || rules[0]?.name;
    const rule = rules.find((each) => each.name === name);
    return [
      problems.length > 0 && callout('bad', 'Why the edit was refused', h('pre.source', problems.join('\n'))),
      wholeFleet.length > 0 && fold('whole', `${count(wholeFleet.length, 'rule')} that each request is planned with the whole fleet for`,
        list(wholeFleet.map(ruleLink))),
      h('div.split',
        card(count(rules.length, 'rule'), h('code', { title: `The hash of the rules in force: ${hash}` }, hash.slice(0, 12)), index(rules, name)),
        rule ? source(rule) : h('section.card', empty(`No rule in force is named ${name}`, 'It may have been removed since it decided.'))),
    ];
  }, { pace: 2000 })];
}

function index(rules, current) {
  let refresh;
  const entry = ({ name, enforcement, broken, fired }) =>
    h('a', { href: href(['rules'], { rule: name, search: param('search') }), 'aria-current': name === current && 'true' },
      h('span', name, enforcement !== 'enforced' && [' ', modeBadge(enforcement)], broken > 0 && [' ', badge(`${number(broken)} in breach`, 'bad')]),
      h(fired > 0 ? 'b' : 'span.muted', { title: `Fired ${count(fired, 'time')}` }, number(fired)));
  const entries = redrawn((redraw) => {
    refresh = redraw;
    const found = rules.filter((rule) => matches(param('search'), `${rule.name} ${rule.file} ${rule.enforcement}`));
    return found.length === 0 ? empty('No rule matches') : h('nav.index', { 'aria-label': 'Rules' },
      d3.groups(found, (rule) => rule.file).map(([file, same]) =>
        [h('h4', h('span', { title: file }, file.split(/[\\/]/).at(-1)), h('span', 'fired')), same.map(entry)]));
  });
  return [searchBox('search', 'Search by rule, file or mode', () => refresh()), entries];
}

function source({ name, file, line, builtIn, enforcement, penalty, broken, fired, source: text }) {
  const token = (piece, at) => (at % 2 === 0 ? piece : h(`span.${{ '/': 'comment', '"': 'string' }[piece[0]] ?? 'keyword'}`, piece));
  return card(name, [modeBadge(enforcement), builtIn ? badge('Built in') : badge('Added', 'info')],
    enforcement === 'warn' && h('p', 'It changes no placement. What breaks it gets an advisory.'),
    enforcement === 'soft' && h('p', `It may be broken, at a cost of ${money(penalty)} for each unit of a breach.`),
    h('p', broken > 0 ? `${count(broken, 'workload breaks', 'workloads break')} it. ` : 'No workload breaks it. ',
      h('a', { href: href(['workloads'], { rule: name }) }, broken > 0 ? 'See what breaks it or waits for it' : 'See what waits for it')),
    h('p.muted', h('code', `${file}:${line}`)),
    h('pre.source.numbered', text.split('\n').map((each, at) => h('span', { 'data-line': line + at }, each.split(TOKEN).map(token), '\n'))),
    h('p.muted', `Fired ${count(fired, 'time')} since these rules were loaded, in decisions, previews, rebalances and drills.`));
}
