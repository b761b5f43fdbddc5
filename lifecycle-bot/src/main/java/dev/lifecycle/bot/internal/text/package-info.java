/** Reads Markdown, and cuts a growing text into messages. Not for applications: it changes without notice. */
@NullMarked
package dev.lifecycle.bot.internal.text;

import org.jspecify.annotations.NullMarked;
