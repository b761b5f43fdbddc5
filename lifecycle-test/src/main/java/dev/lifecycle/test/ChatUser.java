package dev.lifecycle.test;

import org.jspecify.annotations.Nullable;

/**
 * One user in one chat, under the kit's numbers. A {@link ChatDriver} maps them to its platform's ids.
 *
 * @param language an IETF tag, if the test has chosen one
 * @param chatId the user's id in their private chat, and negative for a group
 */
public record ChatUser(long id, String name, @Nullable String language, long chatId) {}
