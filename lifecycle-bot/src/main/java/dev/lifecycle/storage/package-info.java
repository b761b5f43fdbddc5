/** The storage backends: an SQLite file, PostgreSQL, and memory. */
@NullMarked
package dev.lifecycle.storage;

import org.jspecify.annotations.NullMarked;
