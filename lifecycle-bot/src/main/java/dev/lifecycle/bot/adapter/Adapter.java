package dev.lifecycle.bot.adapter;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Content;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.MessageFailed;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Connects a bot to one account on one platform, and serves one bot only.
 *
 * <p>The bot calls {@link #open} at its creation; {@link #connect} and {@link #startReceiving} when it runs; {@link
 * #stopReceiving} and, after the drain, {@link #stop}; and {@link #close} last. {@link #send} can come from any thread
 * between the first and the last of these.
 */
public interface Adapter {

    /** The platform, such as {@code telegram}. */
    String platform();

    /** The account's lasting id on the platform. What the bot stores is kept under it. */
    String accountId();

    /** What options, logs and the bus call this adapter. Unique within a bot. */
    default String name() {
        return platform();
    }

    /** The names by which a command can be addressed to this account, as in {@code /go@name}. */
    default Set<String> usernames() {
        return Set.of();
    }

    /** The plugins that must be loaded before this adapter starts. Without them it is skipped. */
    default Set<String> requiredPlugins() {
        return Set.of();
    }

    /**
     * Takes up what sending needs, and checks the credentials.
     *
     * @throws SetupException if the bot must not be created
     */
    default void open(LifecycleBus bus) {}

    /** Gives, before {@link #open}, the monitor for calls that the bot does not see, such as those of its own client. */
    default void monitorCalls(BotMonitor monitor) {}

    /**
     * Prepares to receive, and may block. A failure is retried with back-off, except that a {@link SetupException}
     * from the first attempt fails the bot's start. The handlers that a failed attempt registered are removed.
     *
     * @param updateTypes the {@link IncomingUpdate#type() types} that the bot wants; empty if it only sends
     */
    default void connect(Set<String> updateTypes) throws Exception {}

    /** Begins to hand updates to the intake, and returns. */
    void startReceiving(Intake intake);

    /**
     * Whether updates may be waiting at the platform that the intake has not had yet, as after a start or in an outage. No scene's
     * expiry action begins meanwhile, since the user's answer may be among them. It must not block.
     */
    default boolean isCatchingUp() {
        return false;
    }

    /**
     * Whether each {@linkplain Chat#thread() thread} has an order of its own, so that the threads of one chat run in parallel. By
     * default all updates of a chat run one at a time. Stored updates depend on the answer, so it must never change.
     */
    default boolean ordersThreadsApart() {
        return false;
    }

    /**
     * Whether the platform wants each update acknowledged within seconds. {@link Intake#accept} then never waits for a handler,
     * even with a storage in memory, where a crash then loses what was acknowledged.
     */
    default boolean acknowledgesOnArrival() {
        return false;
    }

    /** Reads an {@link IncomingUpdate#payload()} that the inbox has kept. */
    IncomingUpdate decode(byte[] payload) throws Exception;

    /**
     * Sends without blocking. The bot sends a chat's next message only when this one has settled. Where the platform
     * limits the overall rate, messages with a {@linkplain OutgoingMessage#cause() cause} should go before the others.
     *
     * @return fails only if the message can never be sent: flood limits and outages are waited out until the future is
     *     cancelled. It may complete on any thread.
     */
    CompletableFuture<SentMessage> send(OutgoingMessage message);

    /**
     * As {@link #send}, unless the message would wait longer than the patience for a flood limit or an outage. That can
     * show at once, or only in the platform's answer. A message in several parts can be deferred between two,
     * with its {@link SendProgress}. By default nothing is ever deferred.
     *
     * @return fails with a {@link SendDeferredException} in place of such a wait. The bot then stores the message.
     */
    default CompletableFuture<SentMessage> trySend(OutgoingMessage message, Duration patience) {
        return send(message);
    }

    /**
     * What the bot calls. By default it is {@link #trySend(OutgoingMessage, Duration)}.
     *
     * @param messageId as {@link SendTerms#messageId()}
     */
    default CompletableFuture<SentMessage> trySend(OutgoingMessage message, Duration patience, String messageId) {
        return trySend(message, patience);
    }

    /**
     * How long a message waits for a chat that is {@linkplain SendDeferredException#chatAway() away}, before it fails as expired.
     * Null, the default, if the platform takes messages for a chat at any time.
     */
    default @Nullable Duration awayTimeout() {
        return null;
    }

    /**
     * Sends a stored message: as {@link #send(OutgoingMessage)}, until the terms recall it. A message in several parts can be deferred between two,
     * with its {@link SendProgress}. By default the terms are ignored, so a stop waits for the message.
     */
    default CompletableFuture<SentMessage> send(OutgoingMessage message, SendTerms terms) {
        return send(message);
    }

    /**
     * Refuses a message that the platform would refuse in that chat. It is called when the message is queued, so its sender hears.
     *
     * @param edit whether it is new content for a message that was sent
     * @throws IllegalArgumentException with the reason
     */
    default void check(OutgoingMessage message, boolean edit) {}

    /**
     * Refuses a {@link SentMessage#deleteAfter} that the platform would find too late. A reply's own is left to {@link #check}.
     *
     * @throws IllegalArgumentException with the reason
     */
    default void checkDeletionAfter(Duration time) {}

    /** How many bytes of encoded payload a button holds, from 64 to 2,000. The bot stores a longer one, and gives a reference. */
    default int buttonDataBytes() {
        return PayloadType.MAX_BYTES;
    }

    /** Gives the message with those {@linkplain SentMessage#partIds() parts} new content, on the terms of a stored message. */
    default CompletableFuture<SentMessage> edit(List<String> partIds, OutgoingMessage content, SendTerms terms) {
        return CompletableFuture.failedFuture(new UnsupportedOperationException(platform() + " cannot edit a message"));
    }

    /**
     * Deletes the message with those parts, on the terms of a stored message. One that is gone already counts as deleted.
     *
     * @param cause the update that the message answered, or is
     */
    default CompletableFuture<?> delete(
            Chat chat, List<String> partIds, @Nullable IncomingUpdate cause, SendTerms terms) {
        return CompletableFuture.failedFuture(
                new UnsupportedOperationException(platform() + " cannot delete a message"));
    }

    /** Shows for five seconds that the bot is typing, without blocking. Fail rather than wait out a flood limit. */
    default CompletableFuture<?> showTyping(Chat chat, @Nullable IncomingUpdate cause) {
        return CompletableFuture.completedFuture(null);
    }

    /** Why a send has failed with this, for the hook {@code message.failed}. */
    default MessageFailed.Reason reasonOf(Throwable failure) {
        return MessageFailed.Reason.REFUSED;
    }

    /** What sends calls of the platform's own API through the outbox. By default there are no such calls. */
    default CallSender calls() {
        throw new IllegalArgumentException("Only text or a Reply can be sent on " + platform());
    }

    /** The platform's name for the call that sends this message, for the hooks. */
    default String methodFor(OutgoingMessage message) {
        return "send";
    }

    /**
     * Answers a button's press without blocking, with a short notice or none. The bot cancels an answer that is late.
     *
     * @return fails if the user will not see the notice, as when the platform finds the press too old
     */
    default CompletableFuture<?> answerPress(IncomingUpdate press, @Nullable String notice) {
        return CompletableFuture.completedFuture(null);
    }

    /** As {@link #answerPress}, with a notice that stays until the user closes it. */
    default CompletableFuture<?> alert(IncomingUpdate press, String notice) {
        return answerPress(press, notice);
    }

    /** Begins a preview of an answer to the update. By default the user sees nothing before the real message. */
    default Preview preview(Chat chat, IncomingUpdate cause, int draftId) {
        return new Preview() {
            @Override
            public CompletableFuture<?> show(String text) {
                return CompletableFuture.completedFuture(null);
            }

            @Override
            public CompletableFuture<SentMessage> finish(OutgoingMessage message) {
                return send(message);
            }

            @Override
            public boolean mustFinish() {
                return false;
            }
        };
    }

    /** Asks the platform what a user, or this account, is in a group. It may block. A throw denies, unless it is an outage. */
    default MemberRole roleOf(Chat chat, String userId) throws Exception {
        throw new UnsupportedOperationException(platform() + " has no roles");
    }

    /** Whether that user's messages in the group come in the group's name, while their presses name them. It may block. */
    default boolean writesAnonymously(Chat chat, String userId) throws Exception {
        return false;
    }

    /** Opens a user's file, and may block. The bot closes the stream, and keeps to a limit on its length. */
    default InputStream openFile(Content.File file) throws IOException {
        throw new UnsupportedOperationException(platform() + " has no files");
    }

    /**
     * Whether the account gets all messages of a group. If it gets only commands and replies to itself, a step's question asks
     * for a reply. Asked after {@link #connect}.
     */
    default boolean hearsAllGroupMessages() {
        return true;
    }

    /** Whether users can add the account to groups. Asked after {@link #connect}. */
    default boolean canJoinGroups() {
        return true;
    }

    /**
     * Sets the platform's command menu without blocking.
     *
     * @param byLanguage the empty language is the default; a language of an earlier call that is missing has no menu now
     */
    default void publishMenu(Map<String, List<MenuEntry>> byLanguage) {}

    /**
     * Sets and removes command menus without blocking. The bot makes one call at a time. By default {@link #publishMenu} gets
     * those for everyone.
     *
     * @return fails if the lists without entries may not all be gone. The bot then gives them again at its next start.
     */
    default CompletableFuture<?> publishMenus(List<CommandList> lists) {
        publishMenu(lists.stream()
                .filter(list -> list.audience() == CommandList.Audience.EVERYONE
                        && !list.entries().isEmpty())
                .collect(Collectors.toMap(CommandList::language, CommandList::entries)));
        return CompletableFuture.completedFuture(null);
    }

    /** Whether a handler that throws this has merely found the platform unreachable. Its update then runs again. */
    default boolean isOutage(Throwable failure) {
        return false;
    }

    /** Completes when such an outage is over. */
    default CompletableFuture<?> whenReachable() {
        return CompletableFuture.completedFuture(null);
    }

    /**
     * Whether the value is what a call of the platform's own client gives. A handler may end with one, as it has done its work
     * then. The log warns of any other result that is no reply.
     */
    default boolean isCallResult(Object value) {
        return false;
    }

    /** Says how many processes send as this account, so that each can keep to its part of the platform's limits. */
    default void shareLimits(int processes) {}

    /** Stops taking updates from the platform, and returns at once. */
    default void stopReceiving() {}

    /** Tells the platform what is left to confirm, within about a second. */
    default void stop() {}

    /** Closes the account on the platform's server, where there is such a thing. Only on the user's call. */
    default void closeRemote() {}

    /** Deletes the account's webhook, where there is such a thing. Only on the user's call. */
    default void closeWebhook() {}

    /** Releases what {@link #open} took up. Called even if that failed or never ran. */
    default void close() {}

    /** The platform's own client, or this adapter, if it is of the type; else null. */
    default <T> @Nullable T unwrap(Class<T> type) {
        return type.isInstance(this) ? type.cast(this) : null;
    }
}
