/** Turns JSON and YAML text into plain, shared trees, one object at a time. */
@NullMarked
package dev.berth.adapters.input.document;

import org.jspecify.annotations.NullMarked;
