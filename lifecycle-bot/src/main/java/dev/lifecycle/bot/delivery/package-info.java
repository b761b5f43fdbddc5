/** What applications can read of the delivery of updates. */
@NullMarked
package dev.lifecycle.bot.delivery;

import org.jspecify.annotations.NullMarked;
