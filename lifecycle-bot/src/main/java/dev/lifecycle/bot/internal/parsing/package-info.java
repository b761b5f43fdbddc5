/** Reads commands and arguments from what users type. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.parsing;

import org.jspecify.annotations.NullMarked;
