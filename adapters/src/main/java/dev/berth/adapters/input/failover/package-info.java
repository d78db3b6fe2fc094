/** Reads what failover needs: policies on bindings, clusters' reports and ClusterTaintPolicies. */
@NullMarked
package dev.berth.adapters.input.failover;

import org.jspecify.annotations.NullMarked;
