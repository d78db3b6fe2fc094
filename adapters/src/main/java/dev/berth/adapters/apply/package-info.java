/** Runs a saved plan on a live control plane. How far it has come is kept on the bindings. */
@NullMarked
package dev.berth.adapters.apply;

import org.jspecify.annotations.NullMarked;
