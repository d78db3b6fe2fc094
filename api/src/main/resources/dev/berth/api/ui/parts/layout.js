// The frame of every view. A tone is 'good', 'warn', 'bad', 'info' or nothing.
import { h } from '../lib/dom.js';
import { number } from '../lib/format.js';

const LONGEST_FIGURE = 10;

export function heading(title, { above, below, actions } = {}) {
  return h('header.heading',
    h('div', above && h('p.above', above), h('h1', title), below && h('p.muted', below)),
    actions && h('div.actions', actions));
}

export function card(title, aside, ...body) {
  return h('section.card', h('header', h('h2', title), aside && h('div.aside', aside)), body);
}

export const columns = (...cards) => h('div.columns', cards);

/** Headline figures: {label, value, note, tone, href}. A zero has no tone. */
export function tiles(...figures) {
  return h('div.tiles', figures.filter(Boolean).map(({ label, value, note, tone, href }) =>
    h(`${href ? 'a' : 'div'}.tile.${(value && tone) || ''}`, { href },
      h('span.label', label),
      h(String(value).length > LONGEST_FIGURE ? 'strong.long' : 'strong', typeof value === 'number' ? number(value) : value),
      note && h('span.note', note))));
}

export const badge = (text, tone = '') => h(`span.badge.${tone}`, text);

export function callout(tone, title, ...body) {
  return h(`div.callout.${tone}`, { role: tone === 'bad' ? 'alert' : 'status' }, h('strong', title), body);
}

export const empty = (title, ...hint) => h('div.empty', h('strong', title), hint.length > 0 && h('p', hint));

export const list = (items) => items.length > 0 && h('ul', items.map((item) => h('li', item)));

export const chips = (texts, tone = '') => h('span.chips', texts.map((text) => h(`code.chip.${tone}`, text)));

export const labelChips = (labels) => chips(Object.entries(labels).map(([key, value]) => `${key}=${value}`));

/** Pairs of a term and its value. Those without a value are left out. */
export function facts(...pairs) {
  return h('dl.facts', pairs.filter(([, value]) => value || value === 0).map(([term, value]) => [h('dt', term), h('dd', value)]));
}

export function fold(key, summary, ...body) {
  return h('details', { 'data-key': key }, h('summary', { 'data-key': `${key}-summary` }, summary), body);
}

export const legend = (...entries) => h('span.legend', entries.map(([style, text]) => h('span', h(`i.${style}`), text)));
