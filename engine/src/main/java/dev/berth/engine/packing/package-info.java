/** Small knapsacks of plain numbers, which know no binding, and their exact solution. */
@NullMarked
package dev.berth.engine.packing;

import org.jspecify.annotations.NullMarked;
