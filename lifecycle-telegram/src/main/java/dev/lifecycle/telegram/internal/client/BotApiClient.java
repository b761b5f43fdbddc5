package dev.lifecycle.telegram.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.lifecycle.bot.adapter.EncodedCall;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.ThreadContext;
import dev.lifecycle.telegram.client.AttemptListener;
import dev.lifecycle.telegram.client.TelegramApi;
import dev.lifecycle.telegram.client.TelegramException;
import dev.lifecycle.telegram.internal.client.Transport.Pool;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.telegram.telegrambots.meta.api.methods.GetFile;
import org.telegram.telegrambots.meta.api.methods.botapimethods.PartialBotApiMethod;
import org.telegram.telegrambots.meta.api.objects.InputFile;
import org.telegram.telegrambots.meta.exceptions.TelegramApiRequestException;
import org.telegram.telegrambots.meta.exceptions.TelegramApiValidationException;

/**
 * One bot's connection to the Bot API. Thread-safe. It has one I/O thread, and keeps no JVM alive.
 *
 * <p>Beside {@link TelegramApi} it has {@code callOnce} and {@code deliver}, for an adapter. Their futures give the
 * whole successful answer unparsed, or a {@link TelegramException}. They complete <em>on the I/O thread</em>, where
 * nothing may block. Cancelling one aborts its request or wait.
 */
public final class BotApiClient implements TelegramApi, AutoCloseable {

    private final ClientSettings settings;
    private final ClientContext context;
    private final Map<String, Endpoint> endpoints = new ConcurrentHashMap<>();

    /**
     * Creates a client, which connects at its first call.
     *
     * @param bus hears {@code client.request.success} and {@code client.request.failed}
     */
    public BotApiClient(ClientSettings settings, LifecycleBus bus) {
        this.settings = settings;
        this.context = new ClientContext(settings, bus);
    }

    @Override
    public <T extends Serializable> T execute(PartialBotApiMethod<T> method) {
        return execute(method, CallInterceptor.NONE);
    }

    /** As {@link #execute(PartialBotApiMethod)}, through the interceptor. */
    public <T extends Serializable> T execute(PartialBotApiMethod<T> method, CallInterceptor interceptor) {
        refuseIoThread();
        return decode(method, await(submit(method, interceptor), method.getMethod()));
    }

    @Override
    public <T extends Serializable> CompletableFuture<T> executeAsync(PartialBotApiMethod<T> method) {
        return executeAsync(method, CallInterceptor.NONE);
    }

    /** As {@link #executeAsync(PartialBotApiMethod)}, through the interceptor. */
    public <T extends Serializable> CompletableFuture<T> executeAsync(
            PartialBotApiMethod<T> method, CallInterceptor interceptor) {
        CompletableFuture<byte[]> answer = submit(method, interceptor);
        CompletableFuture<T> result = answer.handleAsync(
                (body, failure) -> {
                    if (failure != null) {
                        throw new CompletionException(failure);
                    }
                    return decode(method, body);
                },
                ThreadContext.carryThrough(context.callbacks.forCaller()));
        result.whenComplete((value, failure) -> answer.cancel(false));
        return result;
    }

    @Override
    public InputStream download(String fileId) {
        String path = execute(new GetFile(fileId)).getFilePath();
        if (path == null) {
            throw new TelegramException("download", 0, "Telegram gave no path for the file");
        }
        if (!settings.isCloud() && new File(path).isAbsolute()) {
            return openLocal(path);
        }
        String encoded = URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
        var endpoint = Endpoint.ofFile(encoded, settings, context.token);
        var download = new Download(context, settings.requestTimeout());
        var request = new ApiRequest(endpoint, Pool.DOWNLOADS, settings.requestTimeout(), download, null, null, null);
        try {
            await(context.submit(request, CallPolicy.within(settings.requestTimeout())), endpoint.name);
            return download;
        } catch (TelegramException e) {
            download.close();
            throw e;
        }
    }

    /**
     * Makes one attempt, unpaced, on a connection that sends never need: for {@code getUpdates} and {@code getMe}.
     *
     * @param onWritten runs on the I/O thread once the request has been handed to the network
     */
    public CompletableFuture<byte[]> callOnce(String method, byte[] json, Duration timeout, Runnable onWritten) {
        var request = new ApiRequest(
                endpoint(method), Pool.POLLS, timeout, new RequestBody.Parameters(json), null, null, onWritten);
        return context.submit(request, CallPolicy.ONCE);
    }

    /** As {@link #callOnce(String, byte[], Duration, Runnable)}, with a small file as that parameter. */
    public CompletableFuture<byte[]> callOnce(
            String method, JsonNode parameters, String fileParameter, byte[] file, Duration timeout) {
        var upload = new Multipart.Upload(fileParameter, fileParameter, Multipart.Content.of(file));
        var body = new Multipart(parameters, List.of(upload));
        return context.submit(
                new ApiRequest(endpoint(method), Pool.POLLS, timeout, body, null, null, null), CallPolicy.ONCE);
    }

    /**
     * Sends until Telegram accepts or refuses, or the policy gives up. To keep a chat in order, deliver one at a time.
     *
     * @param chatId the target, or 0 if the method has none
     * @param jsonForChat gives the parameters for a chat id. It runs at once, and for a {@code send} method again on
     *     the I/O thread if the group has become a supergroup.
     */
    public CompletableFuture<byte[]> deliver(
            String method, long chatId, LongFunction<byte[]> jsonForChat, CallPolicy policy) {
        LongFunction<RequestBody> bodyForChat = chat -> new RequestBody.Parameters(jsonForChat.apply(chat));
        var request = new ApiRequest(
                endpoint(method),
                Pool.SENDS,
                settings.requestTimeout(),
                bodyForChat.apply(chatId),
                chatId == 0 ? null : chatId,
                method.startsWith("send") ? bodyForChat : null,
                null);
        return context.submit(request, policy);
    }

    /** As {@link #deliver(String, long, LongFunction, CallPolicy)}, with files to upload as the parts of those names. */
    public CompletableFuture<byte[]> deliver(
            String method, ObjectNode parameters, Map<String, InputFile> files, CallPolicy policy) {
        var uploads = new Uploads();
        try {
            for (Map.Entry<String, InputFile> part : files.entrySet()) {
                InputFile file = part.getValue();
                uploads.add(part.getKey(), file.getMediaName(), file.getNewMediaFile(), file.getNewMediaStream());
            }
        } catch (IOException unreadable) {
            return CompletableFuture.failedFuture(
                    new TelegramException.BadRequest(method, 0, context.token.describe(unreadable)));
        }
        return context.submit(ApiRequest.of(parameters, uploads, endpoint(method), settings.requestTimeout()), policy);
    }

    /** Makes a call that has no chat, and keeps trying until it is cancelled. */
    public CompletableFuture<byte[]> deliver(String method, byte[] json) {
        return deliver(method, 0, chat -> json, CallPolicy.UNTIL_CANCELLED);
    }

    /**
     * Reads the method and its files, for a later {@link #deliver(EncodedCall, CallPolicy)}.
     *
     * @throws IllegalArgumentException if it is faulty, or a file is unreadable or too large
     */
    public EncodedCall encode(PartialBotApiMethod<?> method) {
        try {
            method.validate();
            var uploads = new Uploads();
            String parameters = MethodEncoder.encode(method, uploads).toString();
            return new EncodedCall(endpoint(method.getMethod()).name, parameters, uploads.readAll());
        } catch (IOException | TelegramApiValidationException faulty) {
            throw new IllegalArgumentException(
                    method.getMethod() + " cannot be sent: " + context.token.describe(faulty));
        }
    }

    /** As {@link #deliver(String, long, LongFunction, CallPolicy)}, for any method. */
    public CompletableFuture<byte[]> deliver(EncodedCall call, CallPolicy policy) {
        try {
            var parameters = (ObjectNode) TelegramJson.mapper().readTree(call.parameters());
            return context.submit(
                    ApiRequest.of(
                            parameters, Uploads.of(call.files()), endpoint(call.method()), settings.requestTimeout()),
                    policy);
        } catch (IOException damaged) {
            return CompletableFuture.failedFuture(
                    new TelegramException.BadRequest(call.method(), 0, context.token.describe(damaged)));
        }
    }

    /** The count of nanoseconds on the bus's clock. */
    public long now() {
        return context.io.now();
    }

    /** Blocks until that long has passed on the bus's clock. After the close only an interrupt ends the wait. */
    public void sleep(Duration time) throws InterruptedException {
        var passed = new CountDownLatch(1);
        IoThread.Timer timer = context.io.schedule(time.toNanos(), passed::countDown);
        try {
            passed.await();
        } finally {
            timer.cancel();
        }
    }

    /** Replaces the listener that hears each attempt; null removes it. */
    public void onAttempt(@Nullable AttemptListener listener) {
        context.listener = listener;
    }

    /** Keeps to an equal part of the bot's overall pace, as one of that many processes that send as the bot. */
    public void shareLimits(int processes) {
        if (processes < 1) {
            throw new IllegalArgumentException("processes is " + processes + ", but must be at least 1");
        }
        context.io.execute(() -> context.scheduler.shareAmong(processes));
    }

    /**
     * Fails all pending and later calls with {@link TelegramException.Aborted}, on the calling thread, and ends the
     * client's threads, for which it waits a second at most. It can be called twice.
     */
    @Override
    public void close() {
        context.close();
    }

    @Override
    public String toString() {
        return "TelegramClient[bot " + context.token.botId() + "]";
    }

    private CompletableFuture<byte[]> submit(PartialBotApiMethod<?> method, CallInterceptor interceptor) {
        Endpoint endpoint = endpoint(method.getMethod());
        Duration timeout = settings.requestTimeout();
        try {
            method.validate();
            var uploads = new Uploads();
            return interceptor.send(
                    endpoint.name,
                    MethodEncoder.encode(method, uploads),
                    parameters -> context.submit(
                            ApiRequest.of(parameters, uploads, endpoint, timeout), CallPolicy.within(timeout)));
        } catch (IOException | TelegramApiValidationException | RuntimeException e) {
            return CompletableFuture.failedFuture(
                    new TelegramException.BadRequest(endpoint.name, 0, context.token.describe(e)));
        }
    }

    /** The method's result in a successful answer. */
    public <T extends Serializable> T decode(PartialBotApiMethod<T> method, byte[] answer) {
        try {
            T result = method.deserializeResponse(new String(answer, UTF_8));
            if (result instanceof List<?> items) {
                // The library reads some kinds that it does not know as null.
                items.removeIf(item -> item == null);
            }
            return result;
        } catch (TelegramApiRequestException | RuntimeException tooStrict) {
            return decodeLeniently(method, answer);
        }
    }

    private <T extends Serializable> T decodeLeniently(PartialBotApiMethod<T> method, byte[] answer) {
        try {
            return LenientReader.resultOf(method, TelegramJson.resultOf(answer));
        } catch (IOException | RuntimeException e) {
            String reason = "Telegram accepted the call, but its result cannot be read: " + context.token.describe(e);
            throw new TelegramException(method.getMethod(), 0, reason);
        }
    }

    private Endpoint endpoint(String method) {
        Endpoint known = endpoints.get(method);
        return known != null
                ? known
                : endpoints.computeIfAbsent(method, name -> Endpoint.ofMethod(name, settings, context.token));
    }

    private InputStream openLocal(String path) {
        try {
            return new FileInputStream(path);
        } catch (IOException e) {
            String reason = "the local Bot API server's directory must be readable here under the same path. ";
            throw new TelegramException("download", 0, reason + context.token.describe(e));
        }
    }

    private void refuseIoThread() {
        if (context.io.isCurrent()) {
            throw new IllegalStateException("A blocking call would stop the client's I/O thread; use executeAsync");
        }
    }

    private static byte[] await(CompletableFuture<byte[]> answer, String method) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            answer.cancel(false);
            Thread.currentThread().interrupt();
            throw new TelegramException.Aborted(method, 0, "the calling thread was interrupted");
        } catch (ExecutionException e) {
            // The exception was made on the I/O thread, so its stack trace would not show the caller.
            throw (RuntimeException) Failures.unwrap(e).fillInStackTrace();
        }
    }
}
