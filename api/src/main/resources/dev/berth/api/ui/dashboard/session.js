/** What the caller may do, and how the server runs. The shell keeps it up to date. */
export const session = { access: 'read-only', operator: true, mode: 'standalone', leader: true, paused: false, online: true };

/** Why the server would take no write from here, of any kind; empty if it would. */
export function whyBarred() {
  if (!session.online) return 'The server cannot be reached.';
  return session.access === 'read-write' ? '' : 'This needs a read-write token.';
}

/** Why the fleet may not be changed from here; empty if it may. */
export function whyReadOnly() {
  if (session.mode === 'shadow') return 'In shadow mode Berth changes nothing.';
  if (session.paused) return 'Scheduling is paused.';
  return whyBarred() || (session.leader ? '' : 'This replica is on standby. Use the leader.');
}
