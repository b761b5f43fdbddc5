package dev.lifecycle.bot;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.BotDefaults;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Bot} is created from. Each setter changes these options and returns them; the bot reads them once.
 * A value out of range throws a {@link SetupException}.
 */
public final class BotOptions {

    private final List<Adapter> adapters = new ArrayList<>();
    private final Set<String> disabledAdapters = new HashSet<>();
    private @Nullable Storage storage;
    private @Nullable LifecycleBus bus;
    private @Nullable ThreadFactory handlerThreads;
    private @Nullable Duration handlerTimeout;
    private int maxWorkers = BotDefaults.MAX_WORKERS;
    private int queueCapacity = BotDefaults.QUEUE_CAPACITY;
    private int chatCapacity = BotDefaults.CHAT_CAPACITY;
    private long inboxCapacity = BotDefaults.INBOX_CAPACITY;
    private Duration drainTimeout = Duration.ofSeconds(BotDefaults.DRAIN_TIMEOUT_SECONDS);
    private Duration storageCooldown = Duration.ofSeconds(BotDefaults.STORAGE_COOLDOWN_SECONDS);
    private boolean sendOnly;
    private boolean withoutRunners;

    /** Adds an account. At least one is required; the first is the one that {@link Bot#messenger()} sends as. */
    public BotOptions adapter(Adapter adapter) {
        adapters.add(requireNonNull(adapter));
        return this;
    }

    /** The accounts, in the order in which they were added. */
    public List<Adapter> adapters() {
        return List.copyOf(adapters);
    }

    /** Keeps the adapter of that name from being opened or started. */
    public BotOptions disableAdapter(String name) {
        disabledAdapters.add(name);
        return this;
    }

    /** The names of the adapters that are not started. */
    public Set<String> disabledAdapters() {
        return Set.copyOf(disabledAdapters);
    }

    /** Sets where updates and values are kept. Required. The bot closes it. */
    public BotOptions storage(Storage value) {
        storage = value;
        return this;
    }

    /** The storage, if it has been set. */
    public Optional<Storage> storage() {
        return Optional.ofNullable(storage);
    }

    /** Reports on this bus, which stays open. Otherwise the bot has a bus of its own, and closes it. */
    public BotOptions bus(LifecycleBus value) {
        bus = value;
        return this;
    }

    /** The bus, if it has been set. */
    public Optional<LifecycleBus> bus() {
        return Optional.ofNullable(bus);
    }

    /** Makes the threads that run handlers and runners, such as virtual ones. */
    public BotOptions handlerThreads(ThreadFactory factory) {
        handlerThreads = factory;
        return this;
    }

    /** The factory of handlers' threads, if it has been set. */
    public Optional<ThreadFactory> handlerThreads() {
        return Optional.ofNullable(handlerThreads);
    }

    /** Sets how many handlers run at once; 32 by default. Urgent updates have as many workers again. */
    public BotOptions maxWorkers(int value) {
        requirePositive(value, "lifecycle.bot.max-workers");
        maxWorkers = value;
        return this;
    }

    /** How many handlers run at once. */
    public int maxWorkers() {
        return maxWorkers;
    }

    /** Sets how many of an account's updates memory holds; 10,000 by default. The rest wait in the inbox. */
    public BotOptions queueCapacity(int value) {
        requirePositive(value, "lifecycle.bot.queue-capacity");
        queueCapacity = value;
        return this;
    }

    /** How many of an account's updates memory holds. */
    public int queueCapacity() {
        return queueCapacity;
    }

    /** Sets how many updates an account's inbox holds before intake pauses; 1,000,000 by default. */
    public BotOptions inboxCapacity(long value) {
        requirePositive(value, "lifecycle.bot.inbox-capacity");
        inboxCapacity = value;
        return this;
    }

    /** How many updates an account's inbox holds. */
    public long inboxCapacity() {
        return inboxCapacity;
    }

    /** Sets how many messages may wait in one chat before the replies to its further updates fail; 1,000 by default. */
    public BotOptions chatCapacity(int value) {
        requirePositive(value, "lifecycle.bot.chat-capacity");
        chatCapacity = value;
        return this;
    }

    /** How many messages may wait in one chat. */
    public int chatCapacity() {
        return chatCapacity;
    }

    /** Sets how long a stop may take; 24 s by default. No update starts in its last fifth. */
    public BotOptions drainTimeout(Duration value) {
        requirePositive(value.toMillis(), "lifecycle.bot.drain-timeout");
        drainTimeout = value;
        return this;
    }

    /** How long a stop may take. */
    public Duration drainTimeout() {
        return drainTimeout;
    }

    /** Interrupts a handler that runs longer, and fails its update. By default there is no limit. */
    public BotOptions handlerTimeout(Duration value) {
        requirePositive(value.toMillis(), "lifecycle.bot.handler-timeout");
        handlerTimeout = value;
        return this;
    }

    /** How long a handler may run; empty for no limit. */
    public Optional<Duration> handlerTimeout() {
        return Optional.ofNullable(handlerTimeout);
    }

    /** Sets how long storage calls fail fast after three failed attempts; 30 s by default. */
    public BotOptions storageCooldown(Duration value) {
        requirePositive(value.toMillis(), "lifecycle.storage.cooldown");
        storageCooldown = value;
        return this;
    }

    /** How long storage calls fail fast. */
    public Duration storageCooldown() {
        return storageCooldown;
    }

    /** Makes a bot that needs no plugin and receives no updates. Its runners run, and it can send. */
    public BotOptions sendOnly() {
        sendOnly = true;
        return this;
    }

    /** Whether the bot only sends. */
    public boolean isSendOnly() {
        return sendOnly;
    }

    /** Makes a bot that starts none of its runners. */
    public BotOptions withoutRunners() {
        withoutRunners = true;
        return this;
    }

    /** Whether the bot starts none of its runners. */
    public boolean isWithoutRunners() {
        return withoutRunners;
    }

    private static void requirePositive(long value, String property) {
        if (value <= 0) {
            throw new SetupException(
                    property + " is not positive.", "Set it above zero, or leave it out for the default.");
        }
    }
}
