/** Plugins and their handlers. */
@NullMarked
package dev.lifecycle.bot.handler;

import org.jspecify.annotations.NullMarked;
