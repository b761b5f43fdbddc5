package dev.lifecycle.bot.adapter;

import java.util.List;

/**
 * The command menu for one audience in one language.
 *
 * @param userId empty unless the audience is {@link Audience#USER}
 * @param language a two-letter code, or empty for the users whose language has no list
 * @param entries none if the list is to be removed
 */
public record CommandList(Audience audience, String userId, String language, List<MenuEntry> entries) {

    /** Who sees a list. A user sees that of the narrowest audience which has one. */
    public enum Audience {
        EVERYONE,
        PRIVATE_CHATS,
        GROUPS,
        GROUP_ADMINS,
        /** One user, in their private chat. */
        USER
    }

    /** Takes a copy of the entries. */
    public CommandList {
        entries = List.copyOf(entries);
    }
}
