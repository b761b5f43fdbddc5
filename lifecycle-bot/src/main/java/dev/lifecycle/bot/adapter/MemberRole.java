package dev.lifecycle.bot.adapter;

/** What someone may do in a chat. */
public enum MemberRole {
    /** Not in charge of the chat, or not in it. */
    NONE,
    ADMIN,
    CREATOR
}
