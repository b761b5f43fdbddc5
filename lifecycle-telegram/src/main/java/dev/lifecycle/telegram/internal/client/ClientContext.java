package dev.lifecycle.telegram.internal.client;

import dev.lifecycle.bot.internal.ClockMeter;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.internal.CallbackPool;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.telegram.client.AttemptListener;
import dev.lifecycle.telegram.client.TelegramException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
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
    final CallbackPool callbacks;
    final ChatLimits chatLimits;
    final ChatMigrations migrations = new ChatMigrations();

    /** A request that changes nothing, and shows whether Telegram answers. */
    final ApiRequest probe;

    volatile @Nullable AttemptListener listener;

    private final ConcurrentHashMap<CompletableFuture<?>, String> pending = new ConcurrentHashMap<>(1024);

    private final AtomicBoolean closed = new AtomicBoolean();

    ClientContext(ClientSettings settings, LifecycleBus bus) {
        var meter = new ClockMeter(bus.clock());
        this.settings = settings;
        this.token = settings.token();
        this.io = new IoThread("telegram-" + token.botId(), bus.clock());
        this.transport = new Transport(io, settings);
        this.scheduler = new SendScheduler(io, meter, token.botId());
        this.chatLimits = new ChatLimits(meter);
        this.callbacks = new CallbackPool(Threads.named("telegram-" + token.botId() + "-callback"));
        this.hooks = new RequestHooks(bus, io);
        this.probe = ApiRequest.of(
                TelegramJson.parameters(),
                new Uploads(),
                Endpoint.ofMethod("getMe", settings, token),
                settings.requestTimeout());
        io.execute(() -> io.vertx().setPeriodic(SWEEP_MILLIS, id -> chatLimits.sweep()));
    }

    CompletableFuture<byte[]> submit(ApiRequest request, CallPolicy policy) {
        var call = new RetryingCall(this, request, policy);
        track(call.result, request.endpoint().name, call::abandon);
        io.execute(call::start);
        CompletionStage<?> recall = policy.recall();
        if (recall != null) {
            recall.thenRun(() -> io.execute(call::recall));
        }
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
        if (isClosed()) {
            abort(future, method);
        }
    }

    boolean isClosed() {
        return closed.get();
    }

    void close() {
        if (closed.compareAndSet(false, true)) {
            pending.forEach(ClientContext::abort);
            callbacks.close();
            io.close();
        }
    }

    private static void abort(CompletableFuture<?> future, String method) {
        future.completeExceptionally(new TelegramException.Aborted(method, 0, "the client is closed"));
    }
}
