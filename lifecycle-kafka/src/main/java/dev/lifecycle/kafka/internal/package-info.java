/** The cluster's engine. Not for applications. */
@NullMarked
package dev.lifecycle.kafka.internal;

import org.jspecify.annotations.NullMarked;
