/** Durable events and schedules: stored with the caller's transaction, and handled through deploys and crashes. */
@NullMarked
package dev.lifecycle.events;

import org.jspecify.annotations.NullMarked;
