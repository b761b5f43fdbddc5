package dev.lifecycle.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.adapter.Intake;
import dev.lifecycle.bot.adapter.OutgoingMessage;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.message.SentMessage;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A platform that the test drives by hand. */
public class TestAdapter implements Adapter {

    private static final AtomicLong IDS = new AtomicLong();

    /** An update; a chat whose id starts with a minus is a group, and {@code inline_query} is urgent. */
    public record Event(String id, String type, String chatId, String userId, String text) implements IncomingUpdate {

        public static Event of(String type, String chatId, String userId, String text) {
            return new Event(Long.toString(IDS.incrementAndGet()), type, chatId, userId, text);
        }

        public static Event message(String chatId, String text) {
            return of(MESSAGE, chatId, chatId, text);
        }

        @Override
        public Chat chat() {
            return chatId.isEmpty()
                    ? null
                    : new Chat(chatId, chatId.startsWith("-") ? Chat.Type.GROUP : Chat.Type.PRIVATE);
        }

        @Override
        public Sender sender() {
            return userId.isEmpty() ? null : new Sender(userId, "User " + userId, "en", false);
        }

        @Override
        public String buttonData() {
            return BUTTON.equals(type) ? text : null;
        }

        @Override
        public boolean isUrgent() {
            return "inline_query".equals(type);
        }

        @Override
        public byte[] payload() {
            return String.join("|", id, type, chatId, userId, text).getBytes(StandardCharsets.UTF_8);
        }
    }

    private final Map<String, List<String>> sent = new ConcurrentHashMap<>();
    private final CompletableFuture<Intake> intake = new CompletableFuture<>();
    private final String name;
    private volatile CompletableFuture<Void> sendsGoThrough = CompletableFuture.completedFuture(null);

    public TestAdapter() {
        this("test");
    }

    public TestAdapter(String name) {
        this.name = name;
    }

    public Intake intake() {
        return intake.join();
    }

    /** Offers the updates until they are safe. */
    public void deliver(List<Event> events) {
        Waits.until(() -> intake().whenOpen().isDone()
                && intake().accept(events)
                        .handle((safe, refusal) -> refusal == null)
                        .join());
    }

    public Event say(String chat, String text) {
        Event event = Event.message(chat, text);
        deliver(List.of(event));
        return event;
    }

    /** Says something and gives the chat's next message. */
    public String ask(String chat, String text) {
        int before = textsTo(chat).size();
        say(chat, text);
        return awaitTexts(chat, before + 1).get(before);
    }

    public List<String> textsTo(String chat) {
        return List.copyOf(sent.getOrDefault(chat, List.of()));
    }

    public List<String> awaitTexts(String chat, int count) {
        Waits.eventually(() -> assertThat(textsTo(chat)).hasSizeGreaterThanOrEqualTo(count));
        return textsTo(chat);
    }

    /** Makes sends wait until the future is completed. */
    public CompletableFuture<Void> holdSends() {
        sendsGoThrough = new CompletableFuture<>();
        return sendsGoThrough;
    }

    @Override
    public String platform() {
        return name;
    }

    @Override
    public String accountId() {
        return "1";
    }

    @Override
    public Set<String> usernames() {
        return Set.of("this_bot");
    }

    @Override
    public void startReceiving(Intake opened) {
        intake.complete(opened);
    }

    @Override
    public IncomingUpdate decode(byte[] payload) {
        String[] fields = new String(payload, StandardCharsets.UTF_8).split("\\|", 5);
        return new Event(fields[0], fields[1], fields[2], fields[3], fields[4]);
    }

    @Override
    public CompletableFuture<SentMessage> send(OutgoingMessage message) {
        return sendsGoThrough.thenApply(released -> {
            sent.computeIfAbsent(message.chat().id(), chat -> Collections.synchronizedList(new ArrayList<>()))
                    .add(message.content().text());
            return () -> "sent";
        });
    }
}
