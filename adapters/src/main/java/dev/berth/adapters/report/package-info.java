/** Plans as people and programs read them: a table, JSON and YAML. */
@NullMarked
package dev.berth.adapters.report;

import org.jspecify.annotations.NullMarked;
