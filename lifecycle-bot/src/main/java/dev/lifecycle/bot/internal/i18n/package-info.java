/** Chooses the language of a bot's texts. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.i18n;

import org.jspecify.annotations.NullMarked;
