/** The vocabulary in which rules say what must hold. The solver and verifier know only this. */
@NullMarked
package dev.berth.engine.verdict;

import org.jspecify.annotations.NullMarked;
