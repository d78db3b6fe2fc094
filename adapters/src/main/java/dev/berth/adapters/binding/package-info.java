/** What a scheduler writes on a binding, stated once for files, the store and a control plane. */
@NullMarked
package dev.berth.adapters.binding;

import org.jspecify.annotations.NullMarked;
