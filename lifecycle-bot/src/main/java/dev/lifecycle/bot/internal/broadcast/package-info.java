/** Stores broadcasts, and feeds them to the outbox. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.broadcast;

import org.jspecify.annotations.NullMarked;
