package dev.lifecycle.slack.internal;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.internal.Backoff;
import dev.lifecycle.internal.Failures;
import dev.lifecycle.slack.SlackException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a socket to Slack open while this process holds the account's lock. Its state is confined to the account's thread.
 *
 * <p>It uses the WebSocket of the SDK's HTTP client. The SDK's own Socket Mode client either reorders frames or takes only 100 a
 * second, and it logs them with their response URLs.
 */
public final class SocketMode {

    private static final Logger log = LoggerFactory.getLogger(SocketMode.class);
    private static final int NORMAL_CLOSURE = 1000;
    private static final Duration HELLO_TIMEOUT = Duration.ofSeconds(30);

    /** A connection that ends sooner counts as a failure, so that a server which drops each one is not hammered. */
    private static final Duration STEADY = Duration.ofSeconds(10);

    /** How long updates are kept back while one socket replaces another. Slack wants each acknowledged within three seconds. */
    private static final Duration LONGEST_OVERLAP = Duration.ofSeconds(2);

    /** How long a new socket is given to bring what has waited at Slack. */
    private static final Duration CATCH_UP = Duration.ofSeconds(1);

    private final WebApi api;
    private final Arrivals arrivals;
    private final Set<Link> links = new HashSet<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile @Nullable Term term;
    private boolean stopped;

    public SocketMode(WebApi api, Arrivals arrivals) {
        this.api = api;
        this.arrivals = arrivals;
    }

    public void start(Intake intake) {
        intake.whenOpen().thenRunAsync(() -> beginTerm(intake), api.loop);
    }

    /** Whether updates may be waiting for a socket, or for the inbox. Thread-safe. */
    public boolean isCatchingUp() {
        Term latest = term;
        return latest == null || !latest.caughtUp || latest.envelopes.isBehind();
    }

    private void beginTerm(Intake intake) {
        if (stopped) {
            return;
        }
        var begun = new Term(intake);
        term = begun;
        intake.whenLockLost()
                .thenRunAsync(
                        () -> {
                            begun.end();
                            api.clock.schedule(api.loop, Backoff.NETWORK.after(1), () -> start(intake));
                        },
                        api.loop);
        begun.connect();
    }

    /** Closes the socket once what has been stored is acknowledged, and returns at once. */
    public void stop() {
        api.loop.execute(() -> {
            stopped = true;
            if (term != null) {
                term.end();
            }
            noteIfClosed();
        });
    }

    /** Waits up to a second for the end of {@link #stop()}. */
    public void awaitClosed() {
        closed.completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
    }

    private void noteIfClosed() {
        if (stopped && links.isEmpty()) {
            closed.complete(null);
        }
    }

    /** The time from getting the lock to losing it. */
    private final class Term {

        final Intake intake;
        final Envelopes envelopes;
        boolean ended;
        int failures;
        volatile boolean caughtUp;

        /** The latest time that an update has named. */
        long latestTime;

        /** The link whose end calls for another; null while the next is being prepared. */
        @Nullable
        Link current;

        Term(Intake intake) {
            this.intake = intake;
            this.envelopes = new Envelopes(api, intake);
        }

        void connect() {
            if (!ended) {
                api.openConnection(WaitPolicy.NEVER).whenCompleteAsync(this::open, api.loop);
            }
        }

        private void open(@Nullable JsonObject answer, @Nullable Throwable failure) {
            if (ended) {
                return;
            }
            // OkHttp's parser knows a socket's URL only under the scheme of its handshake.
            HttpUrl url = answer == null
                    ? null
                    : HttpUrl.parse(SlackJson.text(answer, "url").replaceFirst("^ws", "http"));
            if (url == null) {
                Throwable cause = failure == null ? outage("Slack gave no URL") : Failures.unwrap(failure);
                reconnect(cause instanceof SendDeferredException ? requireNonNull(cause.getCause()) : cause);
                return;
            }
            var link = new Link(this, url);
            current = link;
            links.add(link);
            if (links.size() > 1) {
                envelopes.beginOverlap();
                api.loop.schedule(envelopes::endOverlap, LONGEST_OVERLAP.toMillis(), TimeUnit.MILLISECONDS);
            }
            api.loop.schedule(link::cancelUnlessGreeted, HELLO_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        }

        void reconnect(@Nullable Throwable cause) {
            current = null;
            if (cause != null && links.stream().noneMatch(link -> link.greeted)) {
                caughtUp = false;
                intake.offline(cause);
            }
            api.clock.schedule(
                    api.loop, failures == 0 ? Duration.ZERO : Backoff.NETWORK.after(failures), this::connect);
            failures++;
        }

        void end() {
            ended = true;
            caughtUp = false;
            current = null;
            envelopes.abandon();
            closeAllBut(null);
        }

        void closeAllBut(@Nullable Link kept) {
            List<Link> others = links.stream().filter(link -> link != kept).toList();
            envelopes.afterCurrentOffer(() -> others.forEach(link -> link.socket.close(NORMAL_CLOSURE, null)));
        }
    }

    private static SlackException outage(String description) {
        return new SlackException(SlackException.Kind.UNREACHABLE, "Socket Mode", description);
    }

    /** One connection. OkHttp calls it on that connection's own thread. */
    private final class Link extends WebSocketListener {

        final Term owner;
        final WebSocket socket;
        final long openedAt = api.clock.nanos();
        boolean greeted;
        long latestTime;

        Link(Term owner, HttpUrl url) {
            this.owner = owner;
            this.socket = api.http.newWebSocket(new Request.Builder().url(url).build(), this);
        }

        @Override
        public void onMessage(WebSocket from, String text) {
            JsonObject frame = SlackJson.parse(text);
            String envelopeId = SlackJson.text(frame, "envelope_id");
            if (envelopeId.isEmpty()) {
                api.loop.execute(() -> control(SlackJson.text(frame, "type"), SlackJson.text(frame, "reason")));
                return;
            }
            var acknowledgement = new JsonObject();
            acknowledgement.addProperty("envelope_id", envelopeId);
            SlackUpdate update = arrivals.read(SlackJson.object(frame, "payload"));
            if (update == null) {
                from.send(acknowledgement.toString());
            } else {
                api.loop.execute(() -> take(update, acknowledgement.toString()));
            }
        }

        /** A command names no time, so it stays behind all that came before it. */
        private void take(SlackUpdate update, String acknowledgement) {
            long named = update.happenedAt();
            owner.latestTime = Math.max(owner.latestTime, named);
            latestTime = Math.max(latestTime, named == 0 ? owner.latestTime : named);
            owner.envelopes.add(new Envelopes.Envelope(update, latestTime, () -> acknowledge(acknowledgement)));
        }

        /** On the next connection if this one has closed meanwhile, as the SDK's own client does. */
        private void acknowledge(String frame) {
            Link next = owner.current;
            if (!socket.send(frame) && next != null) {
                next.socket.send(frame);
            }
        }

        private void control(String type, String reason) {
            if (owner.current != this) {
                return;
            }
            if (type.equals("hello")) {
                greeted = true;
                // Slack renews a connection every few hours, which is no news.
                if (links.size() == 1) {
                    log.info("Connected to Slack in Socket Mode");
                }
                owner.intake.online();
                owner.closeAllBut(this);
                api.loop.schedule(this::noteCaughtUp, CATCH_UP.toMillis(), TimeUnit.MILLISECONDS);
            } else if (type.equals("disconnect") && reason.equals("link_disabled")) {
                socket.cancel();
                ended("Socket Mode has been switched off in the app's settings");
            } else if (type.equals("disconnect")) {
                // This connection goes on until the next is greeted, so that there is no gap.
                replace(null);
            }
        }

        private void noteCaughtUp() {
            if (!owner.ended && links.contains(this)) {
                owner.caughtUp = true;
            }
        }

        void cancelUnlessGreeted() {
            if (!greeted) {
                socket.cancel();
            }
        }

        private void replace(@Nullable Throwable cause) {
            if (greeted && api.clock.nanos() - openedAt > STEADY.toNanos()) {
                owner.failures = 0;
            }
            owner.reconnect(cause);
        }

        @Override
        public void onClosing(WebSocket from, int code, String reason) {
            from.close(NORMAL_CLOSURE, null);
            api.loop.execute(() -> ended("Slack closed the connection with code " + code));
        }

        @Override
        public void onFailure(WebSocket from, Throwable failure, @Nullable Response response) {
            api.loop.execute(() -> ended(failure.toString()));
        }

        private void ended(String description) {
            links.remove(this);
            if (links.size() <= 1) {
                owner.envelopes.endOverlap();
            }
            noteIfClosed();
            if (owner.current == this) {
                replace(outage(description));
            }
        }
    }
}
