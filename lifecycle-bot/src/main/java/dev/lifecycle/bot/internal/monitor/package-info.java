/** Carries spans and log context with an update. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.monitor;

import org.jspecify.annotations.NullMarked;
