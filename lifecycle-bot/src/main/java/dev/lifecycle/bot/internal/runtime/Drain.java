package dev.lifecycle.bot.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.hooks.AdapterStop;
import dev.lifecycle.hooks.AdapterStopped;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.internal.Deadline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The steps by which a bot stops, under one deadline. */
final class Drain {

    private static final Logger log = LoggerFactory.getLogger(Drain.class);

    /** The least time that each step after the handlers gets, even when the deadline has passed. */
    private static final Duration GRACE = Duration.ofMillis(1500);

    private final BotParts parts;
    private final Runners runners;
    private final Deadline lastStart;
    private final Deadline deadline;
    private final long began = System.nanoTime();
    private final List<String> faults = new CopyOnWriteArrayList<>();

    /** The deadline counts from here. */
    Drain(BotParts parts, Runners runners) {
        this.parts = parts;
        this.runners = runners;
        this.lastStart = Deadline.in(parts.drainTimeout().multipliedBy(4).dividedBy(5));
        this.deadline = Deadline.in(parts.drainTimeout());
    }

    /** Stops the bot, once its start-up has ended. */
    void run(Future<Void> startup) {
        parts.coreHooks().beginShutdown();
        lastStart.await(startup);
        List<Account> launched =
                parts.accounts().stream().filter(Account::wasLaunched).toList();
        List<String> platforms =
                launched.stream().map(account -> account.adapter.platform()).toList();
        long finishedBefore = finished();

        CompletableFuture<Void> drained = BotParts.all(parts.inboxes(), UpdatePipeline::drain);
        parts.bus().emitSync(Hooks.ADAPTER_STOP, new AdapterStop(platforms));
        parts.accounts().forEach(Account::stopReceiving);
        finishUpdates(drained);
        // The adapters confirm their last updates while this process still holds the lock. The lock is then released
        // before runners and plugins are awaited, so that a process that stands by can take over early.
        lastStep(
                "stopping the adapters",
                launched.stream().map(this::stopAdapter).toList());
        lastStep(
                "recording the stop",
                parts.inboxes().stream().map(UpdatePipeline::close).toList());
        parts.bus().emitSync(Hooks.ADAPTER_STOPPED, new AdapterStopped(platforms));

        if (!runners.await(deadline)) {
            faults.add("runners were interrupted");
        }
        var unloaded = new AtomicReference<List<String>>(List.of());
        awaitSends();
        Runnable unload = () -> unloaded.set(parts.handlers().unloadPlugins());
        lastStep("unloading the plugins", List.of(parts.workers().spawn("stop", unload)));
        awaitSends();
        stopOutboxes();
        report(launched.size(), requireNonNull(unloaded.get()), finished() - finishedBefore);
    }

    private void finishUpdates(CompletableFuture<Void> drained) {
        lastStart.await(drained);
        if (!deadline.await(BotParts.all(parts.inboxes(), UpdatePipeline::halt))) {
            faults.add("handlers were interrupted");
            parts.inboxes().forEach(UpdatePipeline::abandon);
            awaitSends();
        }
    }

    private CompletableFuture<Void> stopAdapter(Account account) {
        return parts.workers().spawn("stop", () -> {
            if (!account.stop()) {
                faults.add("adapter " + account.adapter.name() + " failed to stop");
            }
        });
    }

    private void awaitSends() {
        if (!deadline.await(BotParts.all(parts.accounts(), account -> account.outbox.whenSafe()))) {
            int unsent = parts.accounts().stream()
                    .mapToInt(account -> account.outbox.abortReplies())
                    .sum();
            if (unsent > 0) {
                faults.add(unsent + " replies were not sent");
            }
        }
    }

    /** Last, since handlers, runners and plugins may all wait for a message. Each stop keeps to the deadline by itself. */
    private void stopOutboxes() {
        BotParts.all(
                        parts.enabledAccounts(),
                        account -> parts.workers().spawn("stop", () -> {
                            if (!account.outbox.stop(deadline)) {
                                faults.add("not all messages of " + account.adapter.name()
                                        + " were sent or left to the next process");
                            }
                        }))
                .join();
    }

    /** Waits for steps that run on threads of their own, and interrupts those that overrun. */
    private void lastStep(String name, List<CompletableFuture<Void>> steps) {
        if (!deadline.withAtLeast(GRACE).await(BotParts.all(steps, step -> step))) {
            faults.add(name + " took too long");
            steps.forEach(step -> step.cancel(true));
        }
    }

    private long finished() {
        return parts.inboxes().stream()
                .flatMap(inbox -> inbox.status().outcomes().values().stream())
                .mapToLong(Long::longValue)
                .sum();
    }

    private void report(int adapters, List<String> plugins, long finished) {
        long left = parts.inboxes().stream()
                .mapToLong(inbox -> inbox.status().stored())
                .sum();
        long millis = Duration.ofNanos(System.nanoTime() - began).toMillis();
        log.info(
                "The bot has stopped after {} ms: {} updates were finished and {} stay in the inbox",
                millis,
                finished,
                left);
        Throwable error = null;
        if (!faults.isEmpty()) {
            error = new IllegalStateException("The bot did not stop cleanly: " + String.join(", ", faults));
            log.warn("{}", error.getMessage());
        }
        parts.coreHooks().released(adapters, plugins, error);
        if (!parts.hosted()) {
            parts.bus().awaitIdle(Duration.ofNanos(deadline.remainingNanos()));
            parts.coreHooks().endShutdown();
        }
    }
}
