package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.message.Chat;
import java.util.concurrent.CompletableFuture;

/** Ends the sessions of one account's scenes from outside their chat. Thread-safe, and usable in any process on the storage. */
public interface Scenes {

    /**
     * Ends the session that the user's next message there would continue, if it is one of that scene. The request is stored,
     * inside a transaction with its commit, and takes its turn among the chat's updates. No expiry action runs. A session
     * of a scene that the bot no longer has ends too, since that may be this scene under an earlier name.
     *
     * @param chat for a session in a topic, {@linkplain Chat#inThread that thread}
     * @return completes when the request is stored, on a thread that may block. Do not wait for it inside a transaction.
     * @throws IllegalArgumentException if the bot has scenes, and none of that name
     */
    CompletableFuture<Void> end(String scene, Chat chat, String userId);
}
