package dev.lifecycle.bot.internal.scenes;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.Scenes;
import dev.lifecycle.bot.internal.SceneEvent;
import dev.lifecycle.bot.internal.SessionOwner;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.queue.spi.StagingChange;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Ends sessions by staging an event for the account's inbox.
 *
 * @param names of the bot's scenes; empty while they are not known
 */
public record DefaultScenes(
        Adapter adapter, Supplier<Set<String>> names, Function<StagingChange, CompletableFuture<Void>> staging)
        implements Scenes {

    @Override
    public CompletableFuture<Void> end(String scene, Chat chat, String userId) {
        Set<String> known = names.get();
        if (!known.isEmpty() && !known.contains(scene)) {
            throw new IllegalArgumentException("No scene is named '" + scene + "'; there are " + known);
        }
        var owner = new SessionOwner(chat, new Sender(userId, "", null, false), chat.thread(), null);
        return staging.apply(SceneEvent.end(scene, owner).staged(adapter, 0, null));
    }
}
