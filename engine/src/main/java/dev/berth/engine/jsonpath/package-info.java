/** Kubernetes' dialect of JSONPath, as Karmada's state preservation evaluates it. */
@NullMarked
package dev.berth.engine.jsonpath;

import org.jspecify.annotations.NullMarked;
