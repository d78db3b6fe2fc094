/** What the rules in {@code rules/workloads} see of a manifest, and how they say what it needs. */
@NullMarked
package dev.berth.engine.needs;

import org.jspecify.annotations.NullMarked;
