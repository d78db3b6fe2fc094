import { fill, h } from '../lib/dom.js';
import { failure } from './failure.js';
import { whyReadOnly } from './session.js';

/** For so many ms after a write, a press is taken for the rest of a double click. By then its button may say the opposite. */
const SETTLING = 600;

/** Gives a handler that runs `work`, one at a time, and shows a failure in the `outcome` element. */
export function attempt(outcome, work) {
  let busy = false;
  return async (event) => {
    event.preventDefault();
    if (busy) return;
    const control = event.submitter ?? event.currentTarget;
    busy = true;
    control.setAttribute('aria-busy', 'true');
    fill(outcome);
    try {
      await work();
    } catch (problem) {
      fill(outcome, h('div.failed', failure(problem)));
    } finally {
      busy = false;
      control.removeAttribute('aria-busy');
    }
  };
}

/** For when the server is back, or lets this caller do otherwise. */
export const forgetFailures = () => document.querySelectorAll('.failed').forEach((each) => each.remove());

/** A button that changes something. Where that is not allowed, it is disabled and says why. */
export function writeButton(key, label, action, { style = '', barred = whyReadOnly() } = {}) {
  const { classList } = document.documentElement;
  const onclick = (event) => {
    if (classList.contains('settling')) return;
    classList.add('settling');
    setTimeout(() => classList.remove('settling'), SETTLING);
    action(event);
  };
  return h(`button.write.${style}`, { type: 'button', 'data-key': key, disabled: Boolean(barred), title: barred || null, onclick }, label);
}

/** Shows a modal dialog, and gives the value of the button that closed it. */
export function dialog(title, body, buttons) {
  return new Promise((resolve) => {
    const onclose = () => {
      element.remove();
      resolve(element.returnValue);
    };
    // The second click of a double click answers nothing.
    const button = ([label, style = '']) => h(`button.${style}`, { type: 'button', onclick: ({ detail }) => detail < 2 && element.close(label) }, label);
    const element = h('dialog', { 'aria-label': title, onclose }, h('div.stack', h('h2', title), body, h('div.actions', buttons.map(button))));
    document.body.append(element);
    element.showModal();
  });
}

export const confirmed = async (title, text, verb) => (await dialog(title, h('p', text), [['Cancel'], [verb, 'primary']])) === verb;
