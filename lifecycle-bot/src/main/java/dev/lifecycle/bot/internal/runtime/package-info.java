/** The bot's engine: its accounts, its start-up and its shutdown. Not for applications. */
@NullMarked
package dev.lifecycle.bot.internal.runtime;

import org.jspecify.annotations.NullMarked;
