// Every node is made here. A string only ever becomes a text node or an attribute's value.

const SVG = 'http://www.w3.org/2000/svg';

/** h('a.button', {href}, 'text'). Attributes are optional; null, false and '' children are skipped. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElement(tag), classes, rest);
}

export function svg(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  return build(document.createElementNS(SVG, tag), classes, rest);
}

function build(element, classes, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === null || value === false) continue;
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (name === 'style') {
      // The security policy forbids the style attribute, but not the style object.
      Object.entries(value).forEach(([property, setting]) => element.style.setProperty(property, setting));
    } else {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.append(...nodes(rest));
  return element;
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}

const keyOf = (element) => element.dataset?.key ?? element.getAttribute('href');

/** Leaves alone the children that stay: taking one out, even briefly, closes its list or ends its drag. */
function replaceChildren(parent, children) {
  const staying = new Set(children);
  [...parent.childNodes].filter((child) => !staying.has(child)).forEach((child) => child.remove());
  let next = parent.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else if (next) next.before(child);
    else parent.append(child);
  }
}

/** Replaces the children. The focus and open details stay where a data-key or href is the same. */
export function fill(parent, ...children) {
  const active = document.activeElement;
  const key = active !== parent && parent.contains(active) ? keyOf(active) : null;
  const namesakes = () => [...parent.querySelectorAll('[data-key], [href]')].filter((each) => keyOf(each) === key);
  const position = key ? namesakes().indexOf(active) : -1;
  const open = new Set([...parent.querySelectorAll('details[open]')].map(keyOf));
  // A list that has the focus may be open.
  const standsIn = (child) => active.parentNode === parent && active.matches('select') && child.dataset?.key === key && child.value === active.value;
  replaceChildren(parent, nodes(children).map((child) => (key && standsIn(child) ? active : child)));
  parent.querySelectorAll('details[data-key]').forEach((each) => (each.open ||= open.has(keyOf(each))));
  if (key && document.activeElement !== active) {
    const candidates = namesakes();
    const next = candidates[position] ?? candidates[0];
    next?.focus({ preventScroll: true });
    if (next && typeof active.selectionStart === 'number') {
      next.setSelectionRange(active.selectionStart, active.selectionEnd);
    }
  }
}
