/**
 * Reads rule files, their data and their tests from disk, and keeps compiled rules there.
 *
 * <p>An edit compiles only the edited file, or all of a user's files if they share declarations. A
 * cache entry from another build, or with a wrong checksum, is compiled again. Entries go after 30
 * days without use, or beyond 1,000.
 */
@NullMarked
package dev.berth.adapters.rules;

import org.jspecify.annotations.NullMarked;
