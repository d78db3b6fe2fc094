/** Summaries of a running service, made from the loop's published state at no cost to the loop. */
@NullMarked
package dev.berth.api.overview;

import org.jspecify.annotations.NullMarked;
