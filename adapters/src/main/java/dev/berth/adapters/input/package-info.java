/**
 * Reads clusters, bindings, policies and manifests into a fleet, and writes planned bindings.
 *
 * <p>A kind has no namespace if Kubernetes or Karmada defines it so, if a CustomResourceDefinition
 * or ClusterResourceBinding in the input shows that, or else if it is named like ClusterIssuer and
 * written without one. A plan names the objects of a {@code generateName} of {@code train-} train,
 * train-2 and so on.
 *
 * <p>Refused are bad syntax, duplicate keys and objects, wrong types, misspelt Karmada kinds and
 * fields, any unknown field in the spec of a policy that has no {@code resourceVersion}, and what
 * Karmada's webhook would refuse. Other unknown fields are warnings, as is a malformed selector,
 * which matches nothing. A policy gets the webhook's defaults, and a binding only those of its
 * schema.
 *
 * <p>A Pod is a member's, and so use rather than work to place, if it names its cluster, has an
 * owner, or has a {@code nodeName} together with a phase or with that Node in the input. Of several
 * LimitRanges the largest default counts. Overrides apply in Karmada's order, and where an operator
 * builds its pods from other fields, each grows by the most that a pod template of the manifest
 * does.
 *
 * <p>A stored binding with no needs takes its whole template on each cluster. One with replicas
 * takes that many of the template's pod, or equal shares of them all if there are several. One of a
 * kind that no rule reads keeps its own needs.
 *
 * <p>A binding counts as exported, and so may need its template, if it has a {@code
 * resourceVersion}, an owner or Karmada's permanent ID. A written binding's {@code
 * lastScheduledTime} is the latest of its creation, reschedule request and previous value, or else
 * 1970. It has Karmada's ownership label only if its policy has a permanent ID.
 */
@NullMarked
package dev.berth.adapters.input;

import org.jspecify.annotations.NullMarked;
