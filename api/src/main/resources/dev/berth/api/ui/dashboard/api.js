// Calls to the server. Paths are relative, so the dashboard also works under a proxy's prefix.
import { queryString } from '../lib/location.js';
import { recall, remember } from '../lib/storage.js';

let token = recall('sessionStorage', 'token');
let refused = () => {};

/** A failed call, with the server's problem document. The status is 0 if there was no answer. */
export class Problem extends Error {
  constructor(status, { title, detail, problems = [] }) {
    super(detail ?? title);
    Object.assign(this, { status, title, problems });
  }
}

export const hasToken = () => token !== '';

export function useToken(value) {
  token = value;
  remember('sessionStorage', 'token', value);
}

export function onTokenRefused(listener) {
  refused = listener;
}

export async function call(segments, params = {}, request = {}) {
  let response;
  try {
    response = await fetch(`v1/${segments.map(encodeURIComponent).join('/')}${queryString(params)}`,
      { ...request, cache: 'no-store', headers: token ? { Authorization: `Bearer ${token}` } : {} });
  } catch {
    throw new Problem(0, { title: 'The server cannot be reached', detail: 'check that berth serve is running' });
  }
  if (response.ok) return response;
  if (response.status === 401) refused();
  const problem = await response.json().catch(() => ({ title: `The server answered ${response.status}` }));
  throw new Problem(response.status, problem);
}

export const get = async (segments, params) => (await call(segments, params)).json();

export const post = async (segments, params, body) => (await call(segments, params, { method: 'POST', body })).json();
