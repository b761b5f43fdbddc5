package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.telegram.client.AttemptListener;
import dev.lifecycle.telegram.client.TelegramException;
import io.github.bucket4j.TimeMeter;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The parts that one client's calls share, and the record of what is pending. Its methods are thread-safe. */
final class ClientContext {

    private static final long SWEEP_MILLIS = 30_000;

    final ClientSettings settings;
    final BotToken token;
    final IoThread io;
    final Transport transport;
    final SendScheduler scheduler;
    final RequestHooks hooks;
    final ChatLimits chatLimits = new ChatLimits(TimeMeter.SYSTEM_NANOTIME);
    volatile @Nullable AttemptListener listener;

    private final ConcurrentHashMap<CompletableFuture<?>, String> pending = new ConcurrentHashMap<>(1024);
    private volatile boolean closed;

    ClientContext(ClientSettings settings, LifecycleBus bus) {
        this.settings = settings;
        this.token = settings.token();
        this.io = new IoThread("telegram-" + token.botId());
        this.transport = new Transport(io, settings);
        this.scheduler = new SendScheduler(io, token.botId());
        this.hooks = new RequestHooks(bus, io);
        io.execute(() -> io.vertx().setPeriodic(SWEEP_MILLIS, id -> chatLimits.sweep()));
    }

    CompletableFuture<byte[]> submit(ApiRequest request, RetryingCall.Persistence persistence) {
        var call = new RetryingCall(this, request, persistence);
        track(call.result, request.endpoint().name, call::abandon);
        io.execute(call::start);
        return call.result;
    }

    /** Makes sure that the future ends when the client closes. If it fails, the clean-up runs on the I/O thread. */
    @SuppressWarnings("CollectionUndefinedEquality") // identity is meant
    void track(CompletableFuture<?> future, String method, Runnable cleanUp) {
        pending.put(future, method);
        future.whenComplete((value, failure) -> {
            pending.remove(future);
            if (failure != null) {
                io.execute(cleanUp);
            }
        });
        if (closed) {
            abort(future, method);
        }
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        pending.forEach(ClientContext::abort);
        io.close();
    }

    private static void abort(CompletableFuture<?> future, String method) {
        future.completeExceptionally(new TelegramException.Aborted(method, 0, "the client is closed"));
    }
}
