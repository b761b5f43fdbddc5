package dev.lifecycle.bot;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Bot} is created from. Each method changes these options and returns them; the bot reads them once.
 * A value out of range throws a {@link SetupException}.
 */
public final class BotOptions {

    final List<Adapter> adapters = new ArrayList<>();
    final Set<String> disabledAdapters = new HashSet<>();

    @Nullable
    Storage storage;

    @Nullable
    LifecycleBus bus;

    @Nullable
    BotHost host;

    @Nullable
    ThreadFactory handlerThreads;

    @Nullable
    Duration handlerTimeout;

    UpdatePipeline.Factory receptions = Inbox::new;
    int maxWorkers = 32;
    int queueCapacity = 10_000;
    long inboxCapacity = 1_000_000;
    Duration drainTimeout = Duration.ofSeconds(24);
    Duration storageCooldown = Duration.ofSeconds(30);
    boolean sendOnly;
    boolean withoutRunners;

    /** Adds an account. At least one is required; the first is the one that {@link Bot#messenger()} sends as. */
    public BotOptions adapter(Adapter adapter) {
        adapters.add(requireNonNull(adapter));
        return this;
    }

    /** Keeps the adapter of that name from being opened or started. */
    public BotOptions disableAdapter(String name) {
        disabledAdapters.add(name);
        return this;
    }

    /** Sets where updates and values are kept. Required. The bot closes it. */
    public BotOptions storage(Storage value) {
        storage = value;
        return this;
    }

    /** Reports on this bus, which stays open. Otherwise the bot has a bus of its own, and closes it. */
    public BotOptions bus(LifecycleBus value) {
        bus = value;
        return this;
    }

    /** For containers. A hosted bot runs even with no plugin. */
    public BotOptions hostedIn(BotHost container) {
        host = container;
        return this;
    }

    /** For containers that share an account's updates among several processes. */
    public BotOptions receptions(UpdatePipeline.Factory factory) {
        receptions = requireNonNull(factory);
        return this;
    }

    /** Makes the threads that run handlers and runners, such as virtual ones. */
    public BotOptions handlerThreads(ThreadFactory factory) {
        handlerThreads = factory;
        return this;
    }

    /** Sets how many handlers run at once; 32 by default. Urgent updates have as many workers again. */
    public BotOptions maxWorkers(int value) {
        requirePositive(value, "lifecycle.bot.max-workers");
        maxWorkers = value;
        return this;
    }

    /** Sets how many of an account's updates memory holds; 10,000 by default. The rest wait in the inbox. */
    public BotOptions queueCapacity(int value) {
        requirePositive(value, "lifecycle.bot.queue-capacity");
        queueCapacity = value;
        return this;
    }

    /** Sets how many updates an account's inbox holds before intake pauses; 1,000,000 by default. */
    public BotOptions inboxCapacity(long value) {
        requirePositive(value, "lifecycle.bot.inbox-capacity");
        inboxCapacity = value;
        return this;
    }

    /** Sets how long a stop may take; 24 s by default. No update starts in its last fifth. */
    public BotOptions drainTimeout(Duration value) {
        requirePositive(value.toMillis(), "lifecycle.bot.drain-timeout");
        drainTimeout = value;
        return this;
    }

    /** Interrupts a handler that runs longer, and fails its update. By default there is no limit. */
    public BotOptions handlerTimeout(Duration value) {
        requirePositive(value.toMillis(), "lifecycle.bot.handler-timeout");
        handlerTimeout = value;
        return this;
    }

    /** Sets how long storage calls fail fast after three failed attempts; 30 s by default. */
    public BotOptions storageCooldown(Duration value) {
        requirePositive(value.toMillis(), "lifecycle.storage.cooldown");
        storageCooldown = value;
        return this;
    }

    /** Makes a bot that needs no plugin, receives no updates and takes no lock. Its runners run, and it can send. */
    public BotOptions sendOnly() {
        sendOnly = true;
        return this;
    }

    /** Makes a bot that starts none of its runners. */
    public BotOptions withoutRunners() {
        withoutRunners = true;
        return this;
    }

    private static void requirePositive(long value, String property) {
        if (value <= 0) {
            throw new SetupException(
                    property + " is not positive.", "Set it above zero, or leave it out for the default.");
        }
    }
}
