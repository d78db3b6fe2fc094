// Names that lead to their page in the dashboard. A report has no such pages, so there they are text.
import { h } from '../lib/dom.js';
import { href } from '../lib/location.js';

const IN_DASHBOARD = document.documentElement.dataset.page === 'dashboard';

const link = (style, target, ...text) => (IN_DASHBOARD ? h(`a.${style}`, { href: target }, text) : h(`span.${style}`, text));

export function bindingName({ namespace, name }) {
  return [namespace && h('span.muted', `${namespace}/`), name];
}

export const workloadLink = (binding) =>
  link('name', href(['workloads', binding.namespace || '-', binding.name]), bindingName(binding));

export const clusterLink = (name) => link('name', href(['fleet', name]), name);

export const ruleLink = (rule) => rule && link('rule', href(['rules'], { rule }), rule);
