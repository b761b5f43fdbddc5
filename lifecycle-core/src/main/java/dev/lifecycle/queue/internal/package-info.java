/** Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.queue.internal;

import org.jspecify.annotations.NullMarked;
