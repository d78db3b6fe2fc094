/** The immutable fleet. These types are also the facts that rules match on. */
@NullMarked
package dev.berth.engine.model;

import org.jspecify.annotations.NullMarked;
