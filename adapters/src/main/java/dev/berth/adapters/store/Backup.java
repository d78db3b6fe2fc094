package dev.berth.adapters.store;

import java.io.InputStream;

/** A whole store as one SQLite file. Closing its bytes frees the disk that they take. */
public record Backup(InputStream bytes, long size) {}
