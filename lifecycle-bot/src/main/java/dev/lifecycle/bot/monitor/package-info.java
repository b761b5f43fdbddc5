/** How meters and traces follow a bot's work. */
@NullMarked
package dev.lifecycle.bot.monitor;

import org.jspecify.annotations.NullMarked;
