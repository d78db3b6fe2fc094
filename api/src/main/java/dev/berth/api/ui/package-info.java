/** The files of the dashboard, and the HTML reports that share its views. */
@NullMarked
package dev.berth.api.ui;

import org.jspecify.annotations.NullMarked;
