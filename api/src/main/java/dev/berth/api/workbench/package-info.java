/** The commands for policy authors: {@code berth rules} and {@code berth explain}. */
@NullMarked
package dev.berth.api.workbench;

import org.jspecify.annotations.NullMarked;
