/** Talking to a Kubernetes API server. Only this package uses fabric8. */
@NullMarked
package dev.berth.adapters.kube;

import org.jspecify.annotations.NullMarked;
