package dev.lifecycle.bot.handler;

/** Whose messages go to a scene once it is entered. */
public enum SceneScope {
    /** That user's, in that chat, and in that topic if the chat has topics. */
    USER_IN_CHAT,
    /** Everyone's in that chat or topic. */
    CHAT,
    /** That user's, in every chat and topic. A business account's chats are apart from the bot's own. */
    USER
}
