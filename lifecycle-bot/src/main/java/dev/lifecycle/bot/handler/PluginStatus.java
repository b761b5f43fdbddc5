package dev.lifecycle.bot.handler;

/** Where a plugin is in its life. */
public enum PluginStatus {
    /** It will load on its first update or look-up. */
    LAZY,
    /** It handles updates. */
    LOADED,
    /** It is being loaded or unloaded, and its updates wait. */
    CHANGING,
    /** Its handlers are out of the routing. */
    UNLOADED,
    /** Its {@code onLoad} threw. Updates that only it could handle are kept among the failed ones. */
    FAILED,
    /** A dependency is missing or has failed. Its updates fare as those of a failed plugin. */
    SKIPPED
}
