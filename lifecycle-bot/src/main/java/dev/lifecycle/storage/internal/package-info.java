/** The bot's stores in SQL and on the heap. Not for applications: they change without notice. */
@NullMarked
package dev.lifecycle.storage.internal;

import org.jspecify.annotations.NullMarked;
