package dev.lifecycle.bot.handler;

import dev.lifecycle.bot.message.Reply;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Handles one update, on a worker, which it may block. */
@FunctionalInterface
public interface UpdateHandler {

    /**
     * Handles the update.
     *
     * @return the reply: text, a {@link Reply} or a {@link Move}; a {@link CompletionStage} of one, which holds the chat
     *     but no worker until it completes; or a {@code Flow.Publisher} of text, which streams as a {@link Draft}. Null,
     *     blank text and anything else send nothing. The log warns once of a value that may have been meant as a reply.
     * @throws Exception to have the update reported and kept among the failed ones; but see {@link UserError}
     */
    @Nullable
    Object handle(UpdateContext context) throws Exception;
}
