/** Shares a bot's updates among several nodes through Kafka. */
@NullMarked
package dev.lifecycle.kafka;

import org.jspecify.annotations.NullMarked;
