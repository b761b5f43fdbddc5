/** What applications see of the durable queues. */
@NullMarked
package dev.lifecycle.queue;

import org.jspecify.annotations.NullMarked;
