/**
 * The scheduling loop: gather what is pending, plan, verify, commit. It knows no server and no
 * database.
 */
@NullMarked
package dev.berth.adapters.loop;

import org.jspecify.annotations.NullMarked;
