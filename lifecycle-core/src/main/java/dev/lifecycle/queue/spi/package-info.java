/** What a storage implements so that it can hold a durable queue. */
@NullMarked
package dev.lifecycle.queue.spi;

import org.jspecify.annotations.NullMarked;
