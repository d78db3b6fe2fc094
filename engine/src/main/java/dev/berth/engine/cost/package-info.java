/**
 * What a plan costs in the rules' own unit, the least that any plan could, and a plan near that.
 */
@NullMarked
package dev.berth.engine.cost;

import org.jspecify.annotations.NullMarked;
