package dev.lifecycle.telegram.internal;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.ClientSettings;
import dev.lifecycle.telegram.internal.client.TelegramJson;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Long polling that never gives up. The offset moves past a batch only when the intake has called it safe. */
public final class Poller implements UpdateSource {

    private static final Logger log = LoggerFactory.getLogger(Poller.class);
    private static final int FAILURES_THAT_MAKE_AN_OUTAGE = 3;
    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofMillis(100);

    /** For a server that answers a long poll at once, though it has nothing. */
    private static final Duration SHORTEST_EMPTY_POLL = Duration.ofMillis(250);

    /** A long poll that is still open after this long has found nothing waiting. */
    private static final Duration ANSWER_TIME = Duration.ofSeconds(1);

    private static final int BATCH_SIZE = 100;
    private static final Duration CONFIRM_TIMEOUT = Duration.ofSeconds(1);

    private final String name;
    private final ClientSettings settings;
    private final Duration pollTimeout;
    private final boolean deleteWebhook;
    private volatile @Nullable BlockingCalls calls;
    private volatile Set<String> updateTypes = Set.of();
    private volatile @Nullable Thread thread;
    private volatile boolean stopping;
    private volatile long offset;
    private volatile long offsetSent;

    /** False while the last poll has brought all that Telegram had. */
    private volatile boolean behind = true;

    /** Set while a poll is open that follows no failure. */
    private volatile @Nullable Deadline answerExpected;

    // Only the polling thread uses these.
    private int failures;
    private boolean probing;
    private @Nullable Class<?> reported;

    public Poller(String name, ClientSettings settings, Duration pollTimeout, boolean deleteWebhook) {
        if (pollTimeout.toSeconds() < 1 || pollTimeout.toSeconds() > 50) {
            throw settings.unusable("poll-timeout", "between 1s and 50s");
        }
        this.name = name;
        this.settings = settings;
        this.pollTimeout = pollTimeout;
        this.deleteWebhook = deleteWebhook;
    }

    @Override
    public void connect(BlockingCalls connected, Set<String> wanted) throws InterruptedException {
        calls = connected;
        updateTypes = wanted;
        if (!mayHaveWebhook(connected)) {
            return;
        }
        if (!deleteWebhook) {
            // The URL is not quoted: people put the token into it.
            throw new SetupException(
                    "Telegram has a webhook set for bot " + settings.botId() + ", so it cannot be polled.",
                    "If nothing else needs that webhook, set %1$s.delete-webhook=true; to use it, set %1$s.webhook.url."
                            .formatted(settings.propertyPrefix()));
        }
        connected.result("deleteWebhook", TelegramJson.parameters());
        log.info("Deleted the webhook of {}; its waiting updates are kept", name);
    }

    private boolean mayHaveWebhook(BlockingCalls connected) throws InterruptedException {
        try {
            return !connected
                    .result("getWebhookInfo", TelegramJson.parameters())
                    .path("url")
                    .asText()
                    .isEmpty();
        } catch (TelegramException unknown) {
            // No reason to keep from polling, where a webhook shows as a conflict.
            log.debug("Could not tell whether {} has a webhook: {}", name, unknown.getMessage());
            return deleteWebhook;
        }
    }

    @Override
    public void start(Intake intake) {
        Thread polling = Threads.named("poller").newThread(() -> pollUntilStopped(intake));
        thread = polling;
        polling.start();
    }

    private void pollUntilStopped(Intake intake) {
        while (!stopping) {
            try {
                CompletableFuture<Void> open = intake.whenOpen();
                if (!open.isDone()) {
                    behind = true;
                }
                if (reported == null || open.isDone()) {
                    open.get();
                    poll(intake);
                } else {
                    open.cancel(false);
                    checkWithoutPolling(intake);
                }
            } catch (InterruptedException | ExecutionException woken) {
                log.debug("Polling for {} was interrupted", name);
            }
        }
    }

    private void poll(Intake intake) throws InterruptedException {
        Duration wait = probing ? Duration.ZERO : pollTimeout;
        Deadline earliestRepeat = Deadline.in(probing ? Duration.ZERO : SHORTEST_EMPTY_POLL);
        List<IncomingUpdate> batch;
        answerExpected = failures == 0 ? Deadline.in(ANSWER_TIME) : null;
        try {
            batch = UpdateReader.batch(getUpdates(BATCH_SIZE, wait, wait.plus(settings.requestTimeout())));
        } catch (IOException | RuntimeException | OutOfMemoryError failure) {
            answerExpected = null;
            behind = true;
            sleep(failed(failure, intake));
            return;
        }
        answerExpected = null;
        succeeded(intake);
        if (batch.isEmpty()) {
            behind = false;
            sleep(Duration.ofNanos(earliestRepeat.remainingNanos()));
        } else {
            handOver(batch, intake);
        }
    }

    private void sleep(Duration time) throws InterruptedException {
        requireNonNull(calls).client().sleep(time);
    }

    /** Checks the token with {@code getMe}. A process that reported a failure and then had to stand by would else stay offline. */
    private void checkWithoutPolling(Intake intake) throws InterruptedException {
        try {
            requireNonNull(calls).result("getMe", TelegramJson.parameters());
            succeeded(intake);
        } catch (RuntimeException failure) {
            sleep(failed(failure, intake));
        }
    }

    private void succeeded(Intake intake) {
        if (reported != null) {
            log.info("Telegram answers {} again", name);
        }
        failures = 0;
        probing = false;
        reported = null;
        intake.online();
    }

    private void handOver(List<IncomingUpdate> batch, Intake intake) throws InterruptedException {
        // From this batch alone: after a quiet week Telegram may start again with lower ids.
        long next = Long.parseLong(batch.get(batch.size() - 1).id()) + 1;
        try {
            // The callback sets the offset, because a stop may interrupt this thread before the batch is safe.
            intake.accept(batch).thenRun(() -> offset = next).get();
            behind = batch.size() == BATCH_SIZE;
        } catch (ExecutionException refused) {
            // Telegram still has the batch.
            behind = true;
            sleep(PAUSE_AFTER_REFUSAL);
        }
    }

    private byte[] getUpdates(int limit, Duration wait, Duration timeout) throws InterruptedException {
        long asked = offset;
        ObjectNode parameters = BlockingCalls.withAllowedUpdates(updateTypes)
                .put("offset", asked)
                .put("limit", limit)
                .put("timeout", wait.toSeconds());
        try {
            return requireNonNull(calls).answer("getUpdates", parameters, timeout, () -> offsetSent = asked);
        } catch (TelegramException failure) {
            offsetSent = 0;
            throw failure;
        }
    }

    /** Reports each kind of failure once for as long as it lasts, and gives the time to wait. */
    private Duration failed(Throwable failure, Intake intake) {
        failures++;
        boolean conflict = failure instanceof TelegramException.Conflict;
        boolean revoked = failure instanceof TelegramException.Unauthorized;
        // A short poll shows a recovery at once, but it would not show a conflict.
        probing = !conflict;
        if (conflict || revoked || failures >= FAILURES_THAT_MAKE_AN_OUTAGE) {
            Class<?> kind = conflict || revoked ? failure.getClass() : Throwable.class;
            if (kind != reported) {
                reported = kind;
                log.error("Polling for {} fails and keeps trying: {}.{}", name, failure.getMessage(), advice(failure));
            }
            intake.offline(failure);
        }
        Duration wait = Backoff.NETWORK.after(failures);
        return failure instanceof TelegramException.RateLimited limit ? wait.plus(limit.retryAfter()) : wait;
    }

    private String advice(Throwable failure) {
        if (failure instanceof TelegramException.Unauthorized) {
            return " The token has been revoked: restart with a new " + settings.propertyPrefix() + ".token.";
        }
        if (failure instanceof TelegramException.Conflict conflict) {
            return conflict.description().toLowerCase(Locale.ROOT).contains("webhook")
                    ? " A webhook has been set: if nothing needs it, restart with " + settings.propertyPrefix()
                            + ".delete-webhook=true."
                    : " Another program uses this token: stop it, or let both share one storage.";
        }
        return "";
    }

    @Override
    public boolean isCatchingUp() {
        Deadline expected = answerExpected;
        return stopping || (behind && (expected == null || expected.remainingNanos() > 0));
    }

    @Override
    public void stopReceiving() {
        stopping = true;
        Thread polling = thread;
        if (polling != null) {
            polling.interrupt();
        }
    }

    @Override
    public void stop() {
        // Repeating an offset that Telegram has already seen would hang for 3 s.
        if (offset == offsetSent) {
            return;
        }
        try {
            getUpdates(1, Duration.ZERO, CONFIRM_TIMEOUT);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (TelegramException failure) {
            log.info(
                    "Could not confirm the last updates of {}, so they will come again: {}",
                    name,
                    failure.getMessage());
        }
    }
}
