package dev.lifecycle.sample.page;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.sample.reminders.Reminder;
import dev.lifecycle.sample.reminders.Reminders;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.reactive.socket.CloseStatus;
import org.springframework.web.reactive.socket.WebSocketHandler;
import org.springframework.web.reactive.socket.WebSocketMessage;
import org.springframework.web.reactive.socket.WebSocketSession;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** One page's socket: what comes in goes to the adapter, and the visitor's frames go out. */
final class ChatSocket implements WebSocketHandler {

    private static final int LONGEST_TEXT = 1000;
    private static final int LONGEST_FIELD = 64;

    /** The socket is not read meanwhile, so no page can send more than 20 updates a second. */
    private static final Duration PAUSE = Duration.ofMillis(50);

    /** All that a page gets to choose. */
    private record Input(
            @Nullable String text,
            @Nullable String data,
            @Nullable String message,
            @Nullable String language) {

        boolean isValid() {
            return (text == null) != (data == null)
                    && (text == null || (!text.isBlank() && text.length() <= LONGEST_TEXT))
                    && Stream.of(data, message, language)
                            .allMatch(field -> field == null || field.length() <= LONGEST_FIELD);
        }
    }

    private final PageAdapter adapter;
    private final OpenPages pages;
    private final HookFeed feed;
    private final Reminders reminders;

    ChatSocket(PageAdapter adapter, OpenPages pages, HookFeed feed, Reminders reminders) {
        this.adapter = adapter;
        this.pages = pages;
        this.feed = feed;
        this.reminders = reminders;
    }

    @Override
    public Mono<Void> handle(WebSocketSession session) {
        String visitor = Doorkeeper.visitorOf(
                requireNonNull(session.getHandshakeInfo().getCookies().getFirst(Doorkeeper.COOKIE)));
        Flux<Frame> frames = pages.open(visitor, () -> {
            feed.showOwners(visitor);
            // Off the event loop, as it waits for the storage.
            Schedulers.boundedElastic()
                    .schedule(() -> reminders.retry(new Reminder.Owner(adapter.name(), visitor, visitor)));
        });
        Mono<Void> output = session.send(
                        frames.map(JsonMapper.shared()::writeValueAsString).map(session::textMessage))
                .then(session.close(CloseStatus.GOING_AWAY));
        Mono<Void> input = session.receive()
                .map(WebSocketMessage::getPayloadAsText)
                .concatMap(json -> receive(visitor, json).then(Mono.delay(PAUSE)))
                .then();
        return Mono.firstWithSignal(input, output);
    }

    private Mono<Void> receive(String visitor, String json) {
        Input input = read(json);
        if (input == null || !input.isValid()) {
            return refuse(visitor, "Not sent: a message is a text of 1 to " + LONGEST_TEXT + " characters.");
        }
        var update = new PageUpdate(
                UUID.randomUUID().toString(), visitor, input.language(), input.text(), input.data(), input.message());
        return Mono.fromFuture(adapter.receive(update), true)
                .onErrorResume(closed -> refuse(visitor, "Not sent: the bot takes no messages just now."));
    }

    private Mono<Void> refuse(String visitor, String reason) {
        return Mono.fromRunnable(() -> pages.show(visitor, Frame.notice(reason)));
    }

    private static @Nullable Input read(String json) {
        try {
            return JsonMapper.shared().readValue(json, Input.class);
        } catch (JacksonException malformed) {
            return null;
        }
    }
}
