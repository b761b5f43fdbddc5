package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.queue.spi.CallerTransaction;
import org.jspecify.annotations.Nullable;

/** A container, such as Spring, that a bot runs in. */
public interface BotHost {

    /** Where the bot reports its stages. The container emits the start and the end of the {@code core} hooks. */
    CoreHooks coreHooks();

    /** Puts back the container's own handlers of a plugin that has been loaded again. */
    void restoreHandlers(String plugin);

    /** The current thread's transaction, or null outside one. */
    @Nullable
    CallerTransaction transaction();
}
