/** The outbox: how an account's messages are sent at once, or stored and sent from a durable queue. */
@NullMarked
package dev.lifecycle.bot.internal.outbox;

import org.jspecify.annotations.NullMarked;
