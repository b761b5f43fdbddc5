package dev.lifecycle.bot.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.bot.AccountStatus;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.CommandList;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.internal.broadcast.DefaultBroadcasts;
import dev.lifecycle.bot.internal.outbox.Outbox;
import dev.lifecycle.bot.internal.outbox.OutboxParts;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.monitor.BotMonitor;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.BusContainer;
import dev.lifecycle.hooks.AdapterBotOffline;
import dev.lifecycle.hooks.AdapterBotOnline;
import dev.lifecycle.hooks.AdapterStatusChange;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.internal.Retry;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.queue.internal.QueueThreads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An adapter in a bot, with its inbox and outbox. It starts the adapter, retries it, and reports its status. */
final class Account implements Intake {

    private static final Logger log = LoggerFactory.getLogger(Account.class);
    private static final InboxStatus NO_INBOX = new InboxStatus(QueueState.CLOSED, 0, 0, Duration.ZERO, Map.of());

    final Adapter adapter;
    final Outbox outbox;

    final Messenger messenger;

    final Broadcasts broadcasts;
    final boolean disabled;

    private final CompletableFuture<Void> mayFlow = new CompletableFuture<>();
    private final CompletableFuture<Void> flowing = new CompletableFuture<>();
    private final AtomicBoolean online = new AtomicBoolean();
    private final LifecycleBus bus;
    private final QueueThreads workers;
    private volatile @Nullable UpdatePipeline inbox;
    private volatile @Nullable CompletableFuture<Void> starting;
    private volatile String status = "new";
    private volatile @Nullable Throwable problem;

    @GuardedBy("this")
    private boolean stopping;

    @GuardedBy("this")
    private CompletableFuture<Void> menusPublished = flowing;

    Account(Adapter adapter, boolean disabled, LifecycleBus bus, QueueThreads workers, OutboxParts outboxes) {
        this.adapter = adapter;
        this.disabled = disabled;
        this.bus = bus;
        this.workers = workers;
        this.outbox = new Outbox(adapter, outboxes);
        this.messenger = outbox.messenger();
        this.broadcasts = new DefaultBroadcasts(Inbox.accountOf(adapter), outbox, outboxes);
        if (disabled) {
            outbox.close(Deadline.in(Duration.ZERO));
        }
    }

    void open(BotMonitor monitor) {
        adapter.monitorCalls(monitor);
        asOwner(() -> adapter.open(bus));
    }

    /** Runs the step so that the handlers which it registers on the bus have the adapter as their owner. */
    private void asOwner(Runnable step) {
        try {
            bus.owner(adapter.name()).attribute(Executors.callable(step));
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Exception undeclared) {
            throw new IllegalStateException(undeclared);
        }
    }

    void receiveInto(UpdatePipeline opened) {
        inbox = opened;
    }

    Optional<UpdatePipeline> inbox() {
        return Optional.ofNullable(inbox);
    }

    /**
     * Starts the adapter in the background, and tries again after each failure.
     *
     * @return completes when the first attempt has ended. It fails if that attempt threw a {@link SetupException}, and
     *     then no other follows.
     */
    CompletableFuture<Void> start(Set<String> updateTypes) {
        var firstAttempt = new CompletableFuture<Void>();
        var retries = new AtomicInteger();
        new Retry(bus.clock(), workers.timer())
                .until(() -> spawnAttempt(updateTypes, retries.getAndIncrement(), firstAttempt), Backoff.NETWORK::after)
                .whenComplete((nothing, failure) -> {
                    if (failure != null && !isStopping()) {
                        log.error("Gave up starting adapter {}", adapter.name(), failure);
                    }
                    firstAttempt.complete(null);
                });
        return firstAttempt;
    }

    /** Each attempt gets a thread, because connecting blocks. The future tells whether it was the last. */
    private synchronized CompletableFuture<Boolean> spawnAttempt(
            Set<String> updateTypes, int retries, CompletableFuture<Void> firstAttempt) {
        if (stopping) {
            return CompletableFuture.completedFuture(true);
        }
        var last = new AtomicBoolean();
        CompletableFuture<Void> attempt =
                workers.spawn("adapter", () -> last.set(attemptStart(updateTypes, retries, firstAttempt)));
        starting = attempt;
        return attempt.thenApply(nothing -> last.get());
    }

    /** Returns false if another attempt should follow. */
    private boolean attemptStart(Set<String> updateTypes, int retries, CompletableFuture<Void> firstAttempt) {
        try {
            connect(updateTypes, retries);
            return true;
        } catch (Exception | Error failure) {
            if (isStopping()) {
                return true;
            }
            report("start_failed", retries, failure);
            if (failure instanceof SetupException && firstAttempt.completeExceptionally(failure)) {
                return true;
            }
            log.warn("Adapter {} could not start and will try again: {}", adapter.name(), failure.toString());
            return false;
        } finally {
            firstAttempt.complete(null);
        }
    }

    private void connect(Set<String> updateTypes, int retries) throws Exception {
        report("starting", retries, null);
        BusContainer.attempt(bus.owner(adapter.name()), () -> {
            adapter.connect(updateTypes);
            return true;
        });
        synchronized (this) {
            if (stopping) {
                return;
            }
            if (inbox != null) {
                asOwner(() -> adapter.startReceiving(this));
            }
        }
        report("started", retries, null);
        online();
        mayFlow.thenRun(() -> {
            inbox().ifPresent(UpdatePipeline::flow);
            startOutbox();
            flowing.complete(null);
        });
    }

    private synchronized void startOutbox() {
        UpdatePipeline pipeline = inbox;
        if (!stopping) {
            outbox.start(pipeline == null ? null : pipeline::holdsLock);
        }
    }

    /** Lets updates flow, once the adapter has started. */
    void flow() {
        mayFlow.complete(null);
    }

    /** Runs a short step once the adapter has connected and its updates flow. A bot that only sends skips it. */
    void whenReceiving(Runnable step) {
        if (inbox != null) {
            flowing.thenRun(step);
        }
    }

    /** Sets the platform's menu in the background, once updates flow. A bot that only sends leaves it alone. */
    synchronized void publishMenus(Supplier<Optional<List<CommandList>>> menus, Storage storage) {
        // One after another, so that the last to read the menus is the last to publish them.
        menusPublished = menusPublished
                .thenComposeAsync(
                        earlier -> menus.get()
                                .filter(lists -> inbox != null && !isStopping())
                                .map(lists -> new PublishedMenus(adapter, storage.values(Inbox.accountOf(adapter)))
                                        .publish(lists, workers.callbacks())
                                        .thenRun(() -> {}))
                                .orElse(flowing),
                        workers.callbacks())
                .exceptionally(failure -> {
                    if (!isStopping()) {
                        log.warn("Could not set the command menu of {}", adapter.name(), failure);
                    }
                    return null;
                });
    }

    boolean isStarted() {
        return "started".equals(status);
    }

    boolean wasLaunched() {
        return starting != null;
    }

    private synchronized boolean isStopping() {
        return stopping;
    }

    void stopReceiving() {
        synchronized (this) {
            stopping = true;
        }
        CompletableFuture<Void> launched = starting;
        if (launched != null) {
            launched.cancel(true);
            report("stopping", 0, null);
            attempt(adapter::stopReceiving);
        }
    }

    /** Tells whether the adapter stopped well. */
    boolean stop() {
        if (!wasLaunched()) {
            return true;
        }
        attempt(adapter::stop);
        goOffline();
        BusContainer.closeAtShutdown(bus.owner(adapter.name()));
        if ("stop_failed".equals(status)) {
            return false;
        }
        report("stopped", 0, null);
        return true;
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error failure) {
            log.error("Adapter {} could not stop", adapter.name(), failure);
            report("stop_failed", 0, failure);
        }
    }

    void report(String reached, int retries, @Nullable Throwable error) {
        status = reached;
        problem = error;
        bus.emitSync(Hooks.ADAPTER_STATUS_CHANGE, new AdapterStatusChange(adapter.platform(), reached, retries, error));
    }

    AccountStatus status() {
        InboxStatus stored = inbox().map(UpdatePipeline::status).orElse(NO_INBOX);
        return new AccountStatus(
                adapter.name(), adapter.platform(), adapter.accountId(), status, online.get(), problem, stored);
    }

    @Override
    public CompletableFuture<Void> accept(List<? extends IncomingUpdate> updates) {
        return requireNonNull(inbox).accept(updates);
    }

    @Override
    public CompletableFuture<Void> whenOpen() {
        return requireNonNull(inbox).whenOpen();
    }

    @Override
    public CompletableFuture<Void> whenLockLost() {
        return requireNonNull(inbox).whenLockLost();
    }

    @Override
    public void chatReturned(Chat chat) {
        outbox.chatReturned(chat);
    }

    @Override
    public void online() {
        if (!online.get() && !isStopping() && online.compareAndSet(false, true)) {
            problem = null;
            var info = Map.of("name", adapter.name(), "usernames", String.join(",", adapter.usernames()));
            bus.emitSync(
                    Hooks.ADAPTER_BOT_ONLINE,
                    new AdapterBotOnline(adapter.platform(), adapter.accountId(), info, "online"));
        }
    }

    @Override
    public void offline(Throwable cause) {
        problem = cause;
        goOffline();
    }

    private void goOffline() {
        if (online.compareAndSet(true, false)) {
            bus.emitSync(
                    Hooks.ADAPTER_BOT_OFFLINE,
                    new AdapterBotOffline(adapter.platform(), adapter.accountId(), "offline"));
        }
    }
}
