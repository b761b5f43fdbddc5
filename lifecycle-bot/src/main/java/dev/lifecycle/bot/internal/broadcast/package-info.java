/** Reads and changes the sessions of scenes. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.broadcast;

import org.jspecify.annotations.NullMarked;
