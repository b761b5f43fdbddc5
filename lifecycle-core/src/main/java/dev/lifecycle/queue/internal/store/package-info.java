/** The queue stores in SQL and on the heap. Not for applications: they change without notice. */
@NullMarked
package dev.lifecycle.queue.internal.store;

import org.jspecify.annotations.NullMarked;
