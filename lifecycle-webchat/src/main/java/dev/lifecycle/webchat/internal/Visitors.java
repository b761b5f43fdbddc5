package dev.lifecycle.webchat.internal;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Media;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.time.LifecycleClock;
import dev.lifecycle.webchat.WebChatOptions;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.TimeMeter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The visitors who have a page open, and the limits on them. Pages are served only while this process holds the account's lock, as
 * only then does it send. Thread-safe; no call blocks.
 */
public final class Visitors {

    private static final Logger log = LoggerFactory.getLogger(Visitors.class);
    private static final long TICK_MILLIS = 500;
    private static final long PAUSE_MILLIS_PER_VISITOR = 2;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    /** An idle connection takes about an eighth of the memory of an open request. */
    private static final long CONNECTIONS_PER_HELD = 8;

    private final Map<String, Visitor> byId = new ConcurrentHashMap<>();
    private final AtomicInteger held = new AtomicInteger();
    private final AtomicInteger storing = new AtomicInteger();
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Threads.named("webchat"));
    private final UploadReader uploads = new UploadReader();
    private final int maxVisitors;
    private final int maxHeld;
    private final int visitorRate;
    private final int overallRate;

    private volatile LifecycleClock clock = LifecycleClock.system();
    private volatile Bucket overall;
    private volatile @Nullable Intake intake;
    private volatile boolean stopped;

    public Visitors(WebChatOptions options) {
        maxVisitors = options.maxVisitors();
        maxHeld = options.maxHeldRequests();
        visitorRate = options.visitorRate();
        overallRate = options.overallRate();
        overall = bucket(overallRate, clock);
    }

    public void open(LifecycleClock botClock) {
        clock = botClock;
        overall = bucket(overallRate, botClock);
        timer.scheduleWithFixedDelay(this::expire, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Serves pages whenever this process has the lock. */
    public void serve(Intake started) {
        started.whenOpen()
                .thenCompose(open -> {
                    intake = started;
                    return started.whenLockLost();
                })
                .thenRun(() -> {
                    intake = null;
                    timer.schedule(() -> serve(started), TICK_MILLIS, TimeUnit.MILLISECONDS);
                });
    }

    boolean isServing() {
        return intake != null && !stopped;
    }

    /** Whether there are too many visitors for each to keep a connection between requests. */
    boolean isCrowded() {
        return byId.size() > CONNECTIONS_PER_HELD * maxHeld;
    }

    /** Answers a page's request for news, after taking its acknowledgements. Null if there is no room for the visitor. */
    @Nullable
    CompletableFuture<ObjectNode> poll(String id, List<String> acknowledged, long cursor, Duration wait) {
        Intake current = intake;
        Visitor visitor = admit(id);
        if (current == null || visitor == null) {
            return null;
        }
        acknowledged.forEach(visitor::acknowledge);
        if (visitor.arrive()) {
            current.chatReturned(new Chat(id, Chat.Type.PRIVATE));
        }
        boolean room = held.incrementAndGet() <= (visitor.isActive() ? 2L * maxHeld : maxHeld);
        CompletableFuture<ObjectNode> answer = visitor.poll(cursor, room ? wait : Duration.ZERO);
        if (stopped) {
            visitor.close();
        }
        return answer.thenApply(news -> {
            held.decrementAndGet();
            return room || news.path("cursor").asLong() != cursor ? news : news.put("pause", pauseOf(visitor));
        });
    }

    /** The more idle pages there are, the less often each asks, so that together they cause about the same load. */
    private long pauseOf(Visitor visitor) {
        long shared = visitor.isActive() ? 0 : byId.size() * PAUSE_MILLIS_PER_VISITOR;
        return Math.min(Math.max(Visitor.PAUSE_MILLIS, shared), LONGEST_PAUSE_MILLIS);
    }

    /** Completes when the update is safe. Null if it is beyond a limit. */
    @Nullable
    CompletableFuture<Void> accept(VisitorUpdate update) {
        Intake current = intake;
        Visitor visitor = admit(update.visitor());
        // A slow storage must not fill the server with open requests.
        if (current == null
                || visitor == null
                || storing.get() >= maxHeld
                || !visitor.allowance.tryConsume(1)
                || !overall.tryConsume(1)) {
            return null;
        }
        visitor.wrote();
        storing.incrementAndGet();
        // Off the inbox's thread, which must not wait for a response to be written.
        return current.accept(List.of(update)).whenCompleteAsync((safe, refusal) -> storing.decrementAndGet(), timer);
    }

    private @Nullable Visitor admit(String id) {
        Visitor known = byId.get(id);
        if (known != null || byId.size() >= maxVisitors || !overall.tryConsume(1)) {
            return known;
        }
        return byId.computeIfAbsent(id, same -> new Visitor(bucket(visitorRate, clock)));
    }

    /** An upload of a change that waits for this visitor's acknowledgement, or null. */
    @Nullable
    CompletableFuture<byte[]> readFile(String id, String changeId, int index) {
        Visitor visitor = byId.get(id);
        List<Media> files = visitor == null ? List.of() : visitor.filesOf(changeId);
        return index < 0 || index >= files.size() || files.get(index).source() instanceof Media.Remote
                ? null
                : uploads.read(files.get(index));
    }

    /** Completes with the result when a page has stored the change, and fails as away otherwise. */
    public <T> CompletableFuture<T> deliver(String id, ChatChange change, T result) {
        Visitor visitor = byId.get(id);
        return visitor == null ? failedFuture(SendDeferredException.chatAway()) : visitor.deliver(change, result);
    }

    /** Tells the visitor's open pages, and whether there are any. */
    public boolean signal(String id, JsonNode json) {
        Visitor visitor = byId.get(id);
        if (visitor != null) {
            visitor.signal(json);
        }
        return visitor != null;
    }

    void showDraft(String id, JsonNode draft) {
        Visitor visitor = byId.get(id);
        if (visitor != null) {
            visitor.showDraft(draft);
        }
    }

    /** Ends the open requests, which would hold up the web server's shutdown. */
    public void stop() {
        stopped = true;
        byId.values().forEach(Visitor::close);
    }

    public void close() {
        stop();
        timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        timer.shutdown();
        uploads.close();
    }

    private void expire() {
        byId.forEach((id, visitor) -> {
            try {
                if (visitor.expire() || !isServing()) {
                    byId.remove(id, visitor);
                    visitor.close();
                }
            } catch (RuntimeException failure) {
                log.error("Could not end the waits of a chat page", failure);
            }
        });
    }

    private static Bucket bucket(int perMinute, LifecycleClock clock) {
        return Bucket.builder()
                .addLimit(limit ->
                        limit.capacity(Math.max(1, perMinute / 4)).refillGreedy(perMinute, Duration.ofMinutes(1)))
                .withCustomTimePrecision(new TimeMeter() {
                    @Override
                    public long currentTimeNanos() {
                        return clock.nanos();
                    }

                    @Override
                    public boolean isWallClockBased() {
                        return false;
                    }
                })
                .build();
    }
}
