/** Plans kept in a file, to be reviewed now and applied later. */
@NullMarked
package dev.berth.adapters.saved;

import org.jspecify.annotations.NullMarked;
