/** Sets up durable events and the scheduler. Applications do not call it. */
@NullMarked
package dev.lifecycle.spring.events;

import org.jspecify.annotations.NullMarked;
