/** Reads clusters, bindings, policies and manifests into a fleet, and writes planned bindings. */
@NullMarked
package dev.berth.adapters.input;

import org.jspecify.annotations.NullMarked;
