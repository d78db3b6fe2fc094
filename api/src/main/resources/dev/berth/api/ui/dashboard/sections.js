import { clusterView } from './views/cluster.js';
import { fleetView } from './views/fleet.js';
import { jobView } from './views/job.js';
import { manifestView } from './views/manifest.js';
import { operationsView } from './views/operations.js';
import { policiesView } from './views/policies.js';
import { rulesView } from './views/rules.js';
import { teamsView } from './views/teams.js';
import { workloadView } from './views/workload.js';
import { workloadsView } from './views/workloads.js';

/** `views` has a section's view for each number of further segments in the path. */
export const SECTIONS = [
  { path: 'fleet', title: 'Fleet', key: 'f', views: { 0: fleetView, 1: clusterView } },
  { path: 'workloads', title: 'Workloads', key: 'w', views: { 0: workloadsView, 2: workloadView } },
  { path: 'teams', title: 'Teams', key: 'q', views: { 0: teamsView } },
  { path: 'policies', title: 'Policies', key: 'p', views: { 0: policiesView } },
  { path: 'rules', title: 'Rules', key: 'r', operators: true, views: { 0: rulesView } },
  { path: 'manifest', title: 'Try a manifest', key: 't', views: { 0: manifestView } },
  { path: 'operations', title: 'Operations', key: 'o', operators: true, views: { 0: operationsView, 1: jobView } },
];
