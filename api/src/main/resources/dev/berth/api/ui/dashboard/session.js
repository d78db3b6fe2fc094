/** What the caller may do, and how the server runs. The shell keeps it up to date. */
export const session = { access: 'read-only', operator: true, mode: 'standalone', leader: true };

/** Why nothing may be changed from here; empty if it may. */
export function whyReadOnly() {
  if (session.mode === 'shadow') return 'In shadow mode Berth changes nothing.';
  if (session.access !== 'read-write') return 'This needs a read-write token.';
  return session.leader ? '' : 'This replica is on standby. Use the leader.';
}
