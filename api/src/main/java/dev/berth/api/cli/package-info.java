/** The commands, and the options, streams and error messages that they share. */
@NullMarked
package dev.berth.api.cli;

import org.jspecify.annotations.NullMarked;
