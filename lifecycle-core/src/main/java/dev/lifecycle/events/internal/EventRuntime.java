package dev.lifecycle.events.internal;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.lifecycle.SetupException;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.bus.internal.DurableDispatch;
import dev.lifecycle.bus.internal.DurableEvent;
import dev.lifecycle.bus.internal.DurableSink;
import dev.lifecycle.bus.internal.EventTransaction;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.database.internal.CircuitBreaker;
import dev.lifecycle.events.EventOptions;
import dev.lifecycle.events.EventScheduler;
import dev.lifecycle.internal.Deadline;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.queue.internal.ManagedQueue;
import dev.lifecycle.queue.internal.QueueThreads;
import dev.lifecycle.queue.internal.StagingWriter;
import dev.lifecycle.queue.spi.CallerTransaction;
import dev.lifecycle.queue.spi.QueueBacklog;
import dev.lifecycle.queue.spi.QueueStorage;
import dev.lifecycle.queue.spi.StagingChange;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stores the events of a bus's durable handlers, and runs the queues of those events and of schedules. It makes no thread
 * and touches no storage before it is started or written to. Thread-safe.
 */
public final class EventRuntime {

    /**
     * What the runtime needs from the application's framework.
     *
     * @param threads gives the factory for threads of that name
     * @param transactions gives the current thread's transaction, or null outside one
     * @param subtypes finds the application's subclasses of types that are neither final nor sealed
     */
    public record Host(
            Function<String, ThreadFactory> threads,
            Supplier<@Nullable CallerTransaction> transactions,
            Function<Set<Class<?>>, Collection<Class<?>>> subtypes) {}

    private record Joined(EventTransaction transaction) implements CallerTransaction {

        @Override
        public @Nullable Connection connectionTo(DataSource dataSource) {
            return transaction.connectionTo(dataSource);
        }

        @Override
        public CompletableFuture<Boolean> fate() {
            return transaction.fate();
        }
    }

    private static final Logger log = LoggerFactory.getLogger(EventRuntime.class);

    /** The handlers' own concurrency is the limit that counts. */
    private static final int MOST_WORKERS = 1024;

    private static final Duration COOLDOWN = Duration.ofSeconds(2);
    private static final Duration LAST_COMMIT = Duration.ofSeconds(3);
    private static final long SECONDS_BETWEEN_ROUTE_CHECKS = 10;

    private final Map<String, QueueRunner> runners = new ConcurrentHashMap<>();
    private final Semaphore news = new Semaphore(0);
    private final EventParts parts;
    private final StoredScheduler scheduler;
    private final Duration drainTimeout;
    private final Supplier<@Nullable CallerTransaction> transactions;

    /** Null unless it is started. */
    @GuardedBy("this")
    private @Nullable CompletableFuture<Void> supervisor;

    /**
     * Creates one that the bus does not know yet.
     *
     * @throws SetupException if Jackson 3 is missing
     */
    public EventRuntime(LifecycleBus bus, QueueStorage storage, EventOptions options, Host host) {
        EventCodec codec = codec(options);
        // On a bus of its own, since the storage's hooks are a bot's to emit, and would come twice.
        var breaker = new CircuitBreaker(
                "Durable events and schedules are stored",
                storage::backend,
                storage::location,
                COOLDOWN,
                LifecycleBus.builder().clock(bus.clock()).build());
        var workers = new QueueThreads(MOST_WORKERS, role -> host.threads().apply("events-" + role), bus.clock());
        var handlers = new HandlerDirectory(DurableDispatch.of(bus), new EventTypes(options.types(), host.subtypes()));
        this.parts = new EventParts(
                storage,
                DurableDispatch.of(bus),
                breaker,
                workers,
                new StagingWriter(storage, breaker, workers, () -> null),
                codec,
                handlers,
                new EventRoutes(storage, breaker, handlers, news::release));
        this.transactions = host.transactions();
        this.scheduler = new StoredScheduler(
                parts,
                options.cronParser().orElse(null),
                () -> orCurrent(parts.bus().transaction()));
        this.drainTimeout = options.drainTimeout();
    }

    private static EventCodec codec(EventOptions options) {
        try {
            return new EventCodec(options.maxPayloadBytes());
        } catch (NoClassDefFoundError missing) {
            throw new SetupException(
                    "Durable events and schedules are stored as JSON, but Jackson 3 is not on the class path.",
                    "Add tools.jackson.core:jackson-databind.",
                    missing);
        }
    }

    /** The scheduler. */
    public EventScheduler scheduler() {
        return scheduler;
    }

    /** Stores an event for its durable handlers. What it throws is for the event's caller. */
    void store(DurableEvent event) {
        parts.stage(entriesFor(event), orCurrent(event.transaction()));
    }

    /** As {@link DurableSink#storeWithoutWaiting}. */
    CompletableFuture<Void> storeWithoutWaiting(DurableEvent event) {
        CallerTransaction transaction = orCurrent(event.transaction());
        if (transaction != null) {
            parts.stage(entriesFor(event), transaction);
            return CompletableFuture.allOf();
        }
        // On another thread, since what follows may block, and the writer's must not.
        return parts.writer()
                .stage(entriesFor(event))
                .whenCompleteAsync((nothing, failure) -> {}, parts.threads().callbacks());
    }

    private @Nullable CallerTransaction orCurrent(@Nullable EventTransaction transaction) {
        return transaction == null ? transactions.get() : new Joined(transaction);
    }

    private List<StagingChange> entriesFor(DurableEvent event) {
        Object payload = event.payload();
        String type = null;
        byte[] body = new byte[0];
        if (payload != null && event.needsPayload()) {
            Class<?> stored = parts.handlers().storableTypeOf(payload);
            type = stored.getName();
            body = parts.codec().write(payload, stored);
        }
        var header = EventHeader.of(event.name(), type, event.trace(), null);
        return parts.entriesFor(event.recipients(), EventIds.next(parts.clock()), header, event.name(), body);
    }

    /** Notes that a durable handler has come or gone. It does not block. */
    public void handlersChanged() {
        parts.handlers().invalidate();
        news.release();
    }

    /** Whether what is stored outlives the process. */
    public boolean survivesRestart() {
        return !"memory".equals(parts.storage().backend());
    }

    /** Tells the listener the name of each queue, of any process, as this one learns of it. */
    public void onQueue(Consumer<String> listener) {
        listener.accept(StoredScheduler.QUEUE);
        parts.routes().onQueue(listener);
    }

    /**
     * Begins to run the queues, unless it has. While the storage is unreachable it goes on trying in the background.
     *
     * @throws SetupException if the storage can never be used as it is
     */
    public synchronized void start() {
        if (supervisor != null) {
            return;
        }
        parts.handlers().markComplete();
        parts.handlers().invalidate();
        try {
            Deadline deadline = Deadline.in(LAST_COMMIT);
            open(parts.routes().queuesToRun()).forEach(deadline::await);
        } catch (StorageException outage) {
            news.release();
        }
        supervisor = parts.threads().spawn("supervisor", this::supervise);
    }

    @GuardedBy("this")
    private List<CompletableFuture<Void>> open(Set<String> eventQueues) {
        List<CompletableFuture<Void>> opening = new ArrayList<>();
        for (String name : Stream.concat(Stream.of(StoredScheduler.QUEUE), eventQueues.stream())
                .toList()) {
            if (!runners.containsKey(name)) {
                var runner = new QueueRunner(
                        name,
                        parts,
                        name.equals(StoredScheduler.QUEUE)
                                ? (self, row) -> new ScheduleJob(parts, scheduler, self, row)
                                : (self, row) -> new HandlerJob(parts, self, row));
                runners.put(name, runner);
                opening.add(runner.start().whenComplete((nothing, unusable) -> {
                    if (unusable != null) {
                        log.error("Could not open the queue {}; trying again later", name, unusable);
                        runners.remove(name, runner);
                    }
                }));
            }
        }
        return opening;
    }

    /** Opens the queues that handlers and other replicas add, and looks after the entries that wait. Ends at an interrupt. */
    private void supervise() {
        long untilRouteCheck = SECONDS_BETWEEN_ROUTE_CHECKS;
        try {
            while (true) {
                boolean hasNews = news.tryAcquire(1, TimeUnit.SECONDS);
                news.drainPermits();
                if (hasNews || --untilRouteCheck <= 0) {
                    untilRouteCheck = openNewQueues() ? SECONDS_BETWEEN_ROUTE_CHECKS : 1;
                }
                runners.values().forEach(this::lookAfter);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean openNewQueues() {
        try {
            parts.handlers().invalidate();
            Set<String> queues = parts.routes().queuesToRun();
            synchronized (this) {
                // The stop interrupts this thread under the same lock.
                if (!Thread.currentThread().isInterrupted()) {
                    open(queues);
                }
            }
            return true;
        } catch (StorageException outage) {
            return false;
        } catch (RuntimeException | OutOfMemoryError failure) {
            log.error("Could not look for new queues of events", failure);
            return true;
        }
    }

    private void lookAfter(QueueRunner runner) {
        if (runner.waiting.size() > 0) {
            parts.handlers().invalidate();
            runner.waiting.check();
            runner.forgetDiscarded();
        }
        runner.offerIfLacking();
    }

    /** Starts no further handler, waits for the running ones, and gives up the locks. Events are still stored. */
    public void stop() {
        List<QueueRunner> stopping;
        synchronized (this) {
            if (supervisor != null) {
                supervisor.cancel(true);
                supervisor = null;
            }
            stopping = List.copyOf(runners.values());
            runners.clear();
        }
        Deadline deadline = Deadline.in(drainTimeout);
        stopping.stream().map(QueueRunner::halt).toList().forEach(deadline::await);
        Deadline lastCommit = Deadline.in(LAST_COMMIT);
        for (CompletableFuture<Void> closed :
                stopping.stream().map(QueueRunner::close).toList()) {
            if (!lastCommit.await(closed)) {
                closed.cancel(true);
            }
        }
    }

    /** Stops, and ends the threads. From now on an event for a durable handler fails its caller. */
    public void close() {
        stop();
        // In an outage, these are events whose transactions on another database have committed.
        Deadline.in(Collections.max(List.of(drainTimeout, LAST_COMMIT)))
                .await(parts.writer().whenFlushed());
        int lost = parts.writer().close();
        if (lost > 0) {
            log.error("{} events or schedules could not be stored before the stop", lost);
        }
        parts.threads().close();
    }

    /**
     * The queues of all processes on this storage, by name. It blocks for the storage.
     *
     * @throws StorageException if that is unreachable
     */
    public List<EventQueueStatus> status() {
        Instant now = parts.clock().instant();
        List<QueueBacklog> backlogs = parts.breaker()
                .call(() -> Stream.concat(
                                parts.storage().backlogs(EventRoutes.PREFIX, now).stream(),
                                Stream.of(parts.storage().backlog(StoredScheduler.QUEUE, now)))
                        .toList());
        return backlogs.stream().map(this::statusOf).toList();
    }

    private EventQueueStatus statusOf(QueueBacklog backlog) {
        QueueRunner runner = runners.get(backlog.queue());
        if (runner != null) {
            return new EventQueueStatus(backlog, runner.state(), runner.waiting.size(), runner.waiting.missing());
        }
        List<String> absent = backlog.due() == 0 ? List.of() : parts.routes().absentFrom(backlog.queue());
        return new EventQueueStatus(
                backlog,
                QueueState.CLOSED,
                absent.isEmpty() ? 0 : backlog.due(),
                absent.stream().map(id -> "the handler " + id).toList());
    }

    /** Whether no event that this process could handle is running or due. For tests: it blocks for the storage. */
    public boolean isIdle() {
        QueueRunner schedules = runners.get(StoredScheduler.QUEUE);
        BooleanSupplier allAtRest = () -> parts.writer().whenFlushed().isDone()
                && runners.keySet().containsAll(parts.routes().queuesInUse())
                && runners.values().stream().allMatch(QueueRunner::isIdle);
        // Twice, since a handler may write to a queue that has just been looked at.
        return schedules == null || (schedules.isIdle() && allAtRest.getAsBoolean() && allAtRest.getAsBoolean());
    }

    /** The queues as operators see them. It blocks as {@link #status} does. */
    public List<ManagedQueue> managedQueues() {
        return status().stream()
                .map(status -> status.backlog().queue())
                .<ManagedQueue>map(name -> new EventQueueView(parts, name))
                .toList();
    }
}
