package dev.lifecycle.bot.internal.runtime;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.internal.monitor.CompositeMonitor;
import dev.lifecycle.bot.internal.outbox.EntryCodec;
import dev.lifecycle.bot.internal.outbox.OutboxParts;
import dev.lifecycle.bot.internal.run.HandlerRuntime;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.queue.internal.QueueLimits;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.internal.StagingWriter;
import dev.lifecycle.queue.internal.StoredQueueView;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.StagingChange;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a bot is made of. It exists from the bot's creation to its close. */
record BotParts(
        LifecycleBus bus,
        CoreHooks coreHooks,
        boolean hosted,
        Storage storage,
        CircuitBreaker circuitBreaker,
        BotThreads threads,
        QueueThreads workers,
        OutboxParts outboxes,
        CompositeMonitor monitors,
        HandlerRuntime handlers,
        List<Account> accounts,
        UpdatePipeline.Factory pipelines,
        QueueLimits limits,
        Duration drainTimeout) {

    /** They only decode messages and hand them to the adapter. */
    private static final int OUTBOX_WORKERS = 4;

    static BotParts from(BotOptions options, @Nullable BotHost host, UpdatePipeline.Factory pipelines) {
        Storage storage = options.storage().orElse(null);
        if (options.adapters().isEmpty() || storage == null) {
            String missing = storage == null ? "storage" : "adapter";
            throw new SetupException("The bot has no " + missing + ".", "Give it one with BotOptions." + missing + ".");
        }
        requireDistinct(
                options.adapters(), Adapter::name, "Two adapters are named '%s'.", "Give each a name of its own.");
        requireDistinct(
                options.adapters(),
                Inbox::accountOf,
                "The account %s is added twice.",
                "Give each adapter its own token.");

        List<String> names = options.adapters().stream().map(Adapter::name).toList();
        if (!names.containsAll(options.disabledAdapters())) {
            throw new SetupException(
                    "lifecycle.bot.disabled-adapters is " + options.disabledAdapters()
                            + ", but not all of those exist.",
                    "Choose among " + names + ".");
        }

        LifecycleBus bus = options.bus().orElseGet(LifecycleBus::new);
        var threads = new BotThreads(options.handlerThreads().orElse(null));
        var workers = new QueueThreads(options.maxWorkers(), threads::forRole, bus.clock());
        var circuitBreaker = new CircuitBreaker(storage::backend, storage::location, options.storageCooldown(), bus);
        var monitors = new CompositeMonitor();
        Supplier<@Nullable CallerTransaction> transactions = host == null ? () -> null : host::transaction;
        var outboxes = new OutboxParts(
                storage,
                circuitBreaker,
                new StagingWriter(storage.queues(), circuitBreaker, workers, transactions),
                new QueueThreads(OUTBOX_WORKERS, role -> threads.forRole("outbox-" + role), bus.clock()),
                workers.callbacks(),
                bus,
                monitors,
                transactions,
                options.chatCapacity());
        return new BotParts(
                bus,
                host == null ? new CoreHooks(bus) : host.coreHooks(),
                host != null,
                storage,
                circuitBreaker,
                threads,
                workers,
                outboxes,
                monitors,
                new HandlerRuntime(
                        bus,
                        workers,
                        monitors,
                        storage,
                        circuitBreaker,
                        outboxes.staging(),
                        host == null ? plugin -> {} : host::restoreHandlers),
                options.adapters().stream()
                        .map(adapter -> new Account(
                                adapter, options.disabledAdapters().contains(adapter.name()), bus, workers, outboxes))
                        .toList(),
                pipelines,
                new QueueLimits(
                        options.queueCapacity(),
                        options.inboxCapacity(),
                        options.handlerTimeout().orElse(null),
                        "lifecycle.bot.handler-timeout"),
                options.drainTimeout());
    }

    private static void requireDistinct(
            List<Adapter> adapters, Function<Adapter, String> key, String problem, String fix) {
        Set<String> seen = new HashSet<>();
        for (Adapter adapter : adapters) {
            if (!seen.add(key.apply(adapter))) {
                throw new SetupException(problem.replace("%s", key.apply(adapter)), fix);
            }
        }
    }

    StagingWriter staging() {
        return outboxes.staging();
    }

    /** The account's outbox as it is stored. No user waits for a replay, so thousands of them hold up no reply. */
    ManagedQueue outboxOf(Account account) {
        return new StoredQueueView(
                "outbox:" + account.adapter.name(),
                storage.queues(),
                account.outbox.store().queue(),
                circuitBreaker,
                bus.clock()) {
            @Override
            protected String describe(byte[] payload) {
                return EntryCodec.describe(payload);
            }

            @Override
            protected StagingChange.Priority replayPriority() {
                return StagingChange.Priority.BULK;
            }
        };
    }

    /** Makes a blocking call on a thread that users' code may block too. */
    <T> CompletableFuture<T> inBackground(Supplier<T> call) {
        return CompletableFuture.supplyAsync(call, workers.callbacks().forCaller());
    }

    List<Account> enabledAccounts() {
        return accounts.stream().filter(account -> !account.disabled).toList();
    }

    void publishMenus() {
        enabledAccounts().forEach(account -> account.publishMenus(() -> handlers.menus(account.adapter), storage));
    }

    /** Unloading a plugin removes all that its owner has on the bus. */
    void requireOwnerIsFree(String plugin) {
        if (LifecycleBus.DEFAULT_OWNER.equals(plugin)
                || accounts.stream().anyMatch(account -> account.adapter.name().equals(plugin))) {
            throw new SetupException(
                    "A plugin is named '" + plugin + "', which is already an owner on the bus.",
                    "Rename the plugin; a bean can be given a name with @BotPlugin.");
        }
    }

    Account firstAccount() {
        return accounts.stream()
                .filter(account -> !account.disabled)
                .findFirst()
                .orElse(accounts.get(0));
    }

    Account account(String name) {
        return accounts.stream()
                .filter(account -> account.adapter.name().equals(name)
                        || Inbox.accountOf(account.adapter).equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No adapter is named '" + name + "'; there are "
                        + accounts.stream()
                                .map(account -> account.adapter.name())
                                .toList()));
    }

    /** Makes a call on an account's inbox, and hands its result over to a thread that users' code may block. */
    <T> CompletableFuture<T> onInbox(String name, Function<UpdatePipeline, CompletableFuture<T>> call) {
        return account(name)
                .inbox()
                .map(inbox -> call.apply(inbox).whenCompleteAsync((result, failure) -> {}, workers.callbacks()))
                .orElseGet(
                        () -> CompletableFuture.failedFuture(new IllegalStateException(name + " receives no updates")));
    }

    List<UpdatePipeline> inboxes() {
        return accounts.stream().flatMap(account -> account.inbox().stream()).toList();
    }

    static <T> CompletableFuture<Void> all(List<T> items, Function<T, CompletableFuture<?>> step) {
        return CompletableFuture.allOf(items.stream().map(step).toArray(CompletableFuture[]::new));
    }
}
