/** Durable events beside Spring Modulith and db-scheduler, and a million schedules. */
@NullMarked
package dev.lifecycle.benchmarks.events;

import org.jspecify.annotations.NullMarked;
