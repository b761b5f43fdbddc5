/** Who talks where, and what the bot sends, on any platform. */
@NullMarked
package dev.lifecycle.bot.message;

import org.jspecify.annotations.NullMarked;
