/** Reads rule files, their data and their tests from disk, and keeps compiled rules there. */
@NullMarked
package dev.berth.adapters.rules;

import org.jspecify.annotations.NullMarked;
