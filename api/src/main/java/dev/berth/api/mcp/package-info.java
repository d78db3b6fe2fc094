/** Read-only tools for assistants, over the Model Context Protocol. */
@NullMarked
package dev.berth.api.mcp;

import org.jspecify.annotations.NullMarked;
