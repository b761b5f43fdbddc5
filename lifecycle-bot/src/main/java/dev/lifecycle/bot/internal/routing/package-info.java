/** Finds the handlers of an update. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.routing;

import org.jspecify.annotations.NullMarked;
