/** Traces of jobs and lists of outages, as CSV. */
@NullMarked
package dev.berth.adapters.trace;

import org.jspecify.annotations.NullMarked;
