/** Messages to many chats. */
@NullMarked
package dev.lifecycle.bot.broadcast;

import org.jspecify.annotations.NullMarked;
