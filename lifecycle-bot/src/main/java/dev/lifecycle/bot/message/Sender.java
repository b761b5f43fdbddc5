package dev.lifecycle.bot.message;

import org.jspecify.annotations.Nullable;

/**
 * Who caused an update.
 *
 * @param language an IETF tag such as {@code pt-BR}, where the platform tells
 * @param anonymous whether someone spoke in the name of a chat. The id is then that chat's, and stands for no person.
 */
public record Sender(String id, String name, @Nullable String language, boolean anonymous) {}
