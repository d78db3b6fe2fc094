// Controls whose value is a parameter of the URL.
import { fill, h } from '../lib/dom.js';
import { param, setParams } from '../lib/location.js';

/** A part of a page that draw(redraw) makes, and makes again when one of its controls says so. */
export function redrawn(draw) {
  const element = h('div.stack');
  const redraw = () => fill(element, draw(redraw));
  redraw();
  return element;
}

/** `resets` are the parameters that a change makes void, such as the page. */
export function searchBox(name, label, changed, resets = {}) {
  return h('input', {
    type: 'search', value: param(name), placeholder: label, 'aria-label': label, 'data-key': name, spellcheck: 'false',
    oninput: (event) => {
      setParams({ ...resets, [name]: event.target.value }, { typing: true });
      changed();
    },
  });
}

/** Options are [value, text]. */
export function options(choices, chosen) {
  return choices.map(([value, text]) => h('option', { value, selected: value === chosen }, text));
}

export function picker(name, label, choices, changed, resets = {}) {
  const onchange = (event) => {
    setParams({ ...resets, [name]: event.target.value });
    changed();
  };
  return h('select', { 'aria-label': label, 'data-key': name, onchange }, options(choices, param(name)));
}

/** The parameter's value if it is among the choices, and else the first. */
export function chosen(name, choices) {
  return (choices.find(([value]) => value === param(name)) ?? choices[0])?.[0];
}

export function tabs(name, label, choices, changed, resets = {}) {
  return h('div.tabs', { role: 'group', 'aria-label': label }, choices.map(([value, ...content]) =>
    h('button', {
      type: 'button', 'data-key': `${name}-${value}`, 'aria-pressed': String(value === chosen(name, choices)),
      onclick: () => {
        setParams({ ...resets, [name]: value });
        changed();
      },
    }, content)));
}

/** An action that is null is shown, but cannot be taken. */
export function pager(key, text, previous, next) {
  const button = (label, onclick) =>
    h('button', { type: 'button', 'data-key': `${key}-${label}`, 'aria-disabled': String(!onclick), onclick }, label);
  return h('div.pager', h('span.muted', text), (previous || next) && [button('Previous', previous), button('Next', next)]);
}
