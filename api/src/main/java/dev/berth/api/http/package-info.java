/** The HTTP service. Only this package may use Micronaut. */
@NullMarked
package dev.berth.api.http;

import org.jspecify.annotations.NullMarked;
