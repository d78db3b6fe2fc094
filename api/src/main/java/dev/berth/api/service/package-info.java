/**
 * What a running server is made of, apart from HTTP: the loop with its store, jobs, events, tokens
 * and metrics.
 */
@NullMarked
package dev.berth.api.service;

import org.jspecify.annotations.NullMarked;
