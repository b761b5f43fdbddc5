/** Loads, unloads and orders plugins. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.plugins;

import org.jspecify.annotations.NullMarked;
