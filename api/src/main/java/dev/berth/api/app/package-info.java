/**
 * Each use case once, with its defaults and its checks. The command line, HTTP and MCP only parse a
 * request and present its result. A request that makes no sense is a {@code BadOperationException}.
 */
@NullMarked
package dev.berth.api.app;

import org.jspecify.annotations.NullMarked;
