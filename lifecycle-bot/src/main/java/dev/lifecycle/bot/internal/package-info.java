/** The way of an update: inbox, lanes, workers and outbox. Not for applications; it may change in any release. */
@NullMarked
package dev.lifecycle.bot.internal;

import org.jspecify.annotations.NullMarked;
