// The state of a page is the fragment of its URL: #/path/to/view?name=value.

let current = parse();

// From the start, since a link may be followed before any view is shown.
window.addEventListener('popstate', () => (current = parse()));

function parse() {
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/.exec(window.location.hash);
  return { path: path.split('/').filter(Boolean).map(decoded), query: new URLSearchParams(query) };
}

function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export const path = () => current.path;

export const param = (name) => current.query.get(name) ?? '';

/** Empty values are left out. */
export function queryString(params) {
  const text = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));
  return text && `?${text}`;
}

export const href = (segments, params = {}) => `#/${segments.map(encodeURIComponent).join('/')}${queryString(params)}`;

/** Changes the URL without navigating. What is being typed makes no entry in the history. */
export function setParams(changes, { typing = false } = {}) {
  const params = { ...Object.fromEntries(current.query), ...changes };
  current = { path: current.path, query: new URLSearchParams(queryString(params)) };
  try {
    window.history[typing ? 'replaceState' : 'pushState'](null, '', href(current.path, params));
  } catch {
    // A sandboxed preview of a report has no history. The page works without.
  }
}

export const onNavigation = (listener) => window.addEventListener('popstate', listener);
