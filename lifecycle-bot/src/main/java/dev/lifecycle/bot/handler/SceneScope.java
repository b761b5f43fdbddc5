package dev.lifecycle.bot.handler;

/** Whose messages go to a scene once it is entered. */
public enum SceneScope {
    /** That user's, in that chat. */
    USER_IN_CHAT,
    /** Everyone's in that chat. */
    CHAT,
    /** That user's, in every chat. */
    USER
}
