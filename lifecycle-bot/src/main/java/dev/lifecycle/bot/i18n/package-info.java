/** Texts in the user's language. */
@NullMarked
package dev.lifecycle.bot.i18n;

import org.jspecify.annotations.NullMarked;
