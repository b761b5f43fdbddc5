/** Configures the cluster from {@code lifecycle.cluster} and the application's Kafka settings. */
@NullMarked
package dev.lifecycle.spring.cluster;

import org.jspecify.annotations.NullMarked;
