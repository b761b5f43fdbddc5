package dev.lifecycle.bot.store;

import dev.lifecycle.queue.spi.FinishEffect;
import org.jspecify.annotations.Nullable;

/** A session to keep under a key; null removes the key. */
public record SessionChange(String key, @Nullable Session session) implements FinishEffect {}
