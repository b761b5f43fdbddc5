package dev.lifecycle.slack.internal;

import com.google.gson.JsonObject;
import com.slack.api.Slack;
import com.slack.api.SlackConfig;
import com.slack.api.methods.Methods;
import com.slack.api.methods.MethodsClient;
import com.slack.api.util.http.SlackHttpClient;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.internal.Threads;
import dev.lifecycle.slack.SlackException;
import dev.lifecycle.slack.SlackRequestListener;
import dev.lifecycle.time.LifecycleClock;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.Dispatcher;
import okhttp3.FormBody;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;

/** One account's connections to Slack, and the one thread on which its calls and its socket keep their state. Thread-safe. */
public final class WebApi {

    private static final int CONCURRENT_REQUESTS = 64;
    private static final int IDLE_CONNECTION_MINUTES = 5;
    private static final int READ_TIMEOUT_MILLIS = 30_000;
    private static final Duration PING_INTERVAL = Duration.ofSeconds(10);

    /** A second call of these would show a message twice. */
    private static final Set<String> UNREPEATABLE =
            Set.of(Methods.CHAT_POST_MESSAGE, Methods.CHAT_POST_EPHEMERAL, Methods.FILES_COMPLETE_UPLOAD_EXTERNAL);

    final SlackSettings settings;
    final LifecycleClock clock;
    final SlackLimits limits;
    final OkHttpClient http;

    /** Once it is shut down it drops its tasks, as late answers still bring some. */
    final ScheduledThreadPoolExecutor loop =
            new ScheduledThreadPoolExecutor(1, Threads.named("slack"), new ThreadPoolExecutor.DiscardPolicy());

    private final MethodsClient methods;
    private final Set<SlackCall> openCalls = ConcurrentHashMap.newKeySet();

    public WebApi(SlackSettings settings, LifecycleClock clock, SlackRequestListener listener) {
        this.settings = settings;
        this.clock = clock;
        this.limits = new SlackLimits(clock, settings.paced);
        loop.setRemoveOnCancelPolicy(true);
        SlackConfig config = configFor(settings);
        var dispatcher = new Dispatcher(Threads.poolWithoutQueue(Integer.MAX_VALUE, Threads.named("slack-http")));
        dispatcher.setMaxRequests(CONCURRENT_REQUESTS);
        dispatcher.setMaxRequestsPerHost(CONCURRENT_REQUESTS);
        // The SDK's client follows no redirects, so a checked URL is the one that gets the token.
        this.http = SlackHttpClient.buildOkHttpClient(config)
                .newBuilder()
                .dispatcher(dispatcher)
                // OkHttp keeps five by default, so each burst of calls would make its connections anew.
                .connectionPool(new ConnectionPool(CONCURRENT_REQUESTS, IDLE_CONNECTION_MINUTES, TimeUnit.MINUTES))
                .addInterceptor(new RequestTimer(settings.apiUrl, listener))
                .pingInterval(PING_INTERVAL)
                .build();
        this.methods = Slack.getInstance(config, new SlackHttpClient(http)).methods(settings.token);
    }

    private static SlackConfig configFor(SlackSettings settings) {
        var config = new SlackConfig();
        config.setMethodsEndpointUrlPrefix(settings.apiUrl.toString());
        config.setHttpClientReadTimeoutMillis(READ_TIMEOUT_MILLIS);
        // The statistics keep threads, and the default listeners log whole requests and answers.
        config.getSCIM2Config().setStatsEnabled(false);
        config.setStatsEnabled(false);
        config.setHttpClientResponseHandlers(List.of());
        // The JVM's proxy settings then apply. Unlike the SDK's, they honour http.nonProxyHosts.
        config.setProxyUrl(null);
        return config;
    }

    public MethodsClient methods() {
        return methods;
    }

    public CompletableFuture<JsonObject> call(String method, WaitPolicy policy) {
        return call(method, Map.of(), policy);
    }

    /** Calls a method of the Web API. The future fails with a {@link SlackException} or a {@link SendDeferredException}. */
    public CompletableFuture<JsonObject> call(String method, Map<String, String> arguments, WaitPolicy policy) {
        return call(method, arguments, settings.token, policy);
    }

    /** Asks for the URL of a socket. */
    public CompletableFuture<JsonObject> openConnection(WaitPolicy policy) {
        return call(Methods.APPS_CONNECTIONS_OPEN, Map.of(), settings.appToken, policy);
    }

    private CompletableFuture<JsonObject> call(
            String method, Map<String, String> arguments, String token, WaitPolicy policy) {
        var form = new FormBody.Builder();
        arguments.forEach(form::add);
        Request request = new Request.Builder()
                .url(settings.apiUrl.newBuilder().addPathSegment(method).build())
                .header("Authorization", "Bearer " + token)
                .post(form.build())
                .build();
        var target = new SlackCall.Target(
                method, SlackLimits.keyOf(method, arguments), !UNREPEATABLE.contains(method), true);
        return start(new SlackCall(this, target, request, policy));
    }

    /** Posts, without the token, to a URL that Slack has given. */
    CompletableFuture<JsonObject> post(
            String purpose, String url, RequestBody body, boolean repeatable, WaitPolicy policy) {
        Request request = new Request.Builder()
                .url(settings.trusted(url, purpose))
                .post(body)
                .build();
        return start(new SlackCall(this, new SlackCall.Target(purpose, purpose, repeatable, false), request, policy));
    }

    private CompletableFuture<JsonObject> start(SlackCall call) {
        openCalls.add(call);
        call.result.whenComplete((answer, failure) -> openCalls.remove(call));
        loop.execute(call::attempt);
        if (loop.isShutdown()) {
            call.result.cancel(false);
        }
        return call.result;
    }

    /** Waits for a call. One that gave up waiting throws what it was waiting for. */
    public static JsonObject resultOf(CompletableFuture<JsonObject> call) throws InterruptedIOException {
        try {
            return call.get();
        } catch (InterruptedException interrupted) {
            call.cancel(false);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while waiting for Slack");
        } catch (ExecutionException failure) {
            throw Failures.chain(failure)
                    .filter(SlackException.class::isInstance)
                    .map(RuntimeException.class::cast)
                    .findFirst()
                    .orElseGet(() -> new IllegalStateException(failure));
        }
    }

    public void close() {
        loop.shutdownNow();
        openCalls.forEach(call -> call.result.cancel(false));
        http.dispatcher().cancelAll();
        http.dispatcher().executorService().shutdown();
        http.connectionPool().evictAll();
    }
}
