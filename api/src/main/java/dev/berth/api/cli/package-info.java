/** The plan command, and the options, streams and error messages that all commands share. */
@NullMarked
package dev.berth.api.cli;

import org.jspecify.annotations.NullMarked;
