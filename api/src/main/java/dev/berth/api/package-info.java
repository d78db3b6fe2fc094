/** The entry point, which joins the commands of the packages below it. */
@NullMarked
package dev.berth.api;

import org.jspecify.annotations.NullMarked;
