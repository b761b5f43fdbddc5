package dev.lifecycle.bot.adapter;

import java.util.concurrent.CompletionStage;

/**
 * How a stored message is to be sent.
 *
 * @param bulk whether no user waits for it, so that it should go behind replies where the platform limits the overall rate
 * @param recall completes when the bot wants the message back, as at a stop; it may be complete from the start. From then on
 *     the send fails with a {@link SendDeferredException} in place of any wait. A request that is under way is awaited.
 * @param messageId the same for each attempt at one message, also after a restart, so that a platform can drop a repeat
 */
public record SendTerms(boolean bulk, CompletionStage<?> recall, String messageId) {}
