package dev.lifecycle.bot.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.adapter.SendDeferredException;
import dev.lifecycle.bot.internal.Digests;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.internal.Futures;
import dev.lifecycle.queue.spi.StagingChange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the payloads that are too long for the platform's buttons, which then carry a reference. Thread-safe.
 *
 * <p>One message's long payloads are a named entry of a queue that nobody runs, and a follow-up in the outbox removes it. The name is
 * a hash of the payloads and the day. So a menu that many users open is stored once a day, and never anew close to its removal.
 */
public final class StoredButtons {

    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
    private static final int DAYS_KEPT = 30;
    private static final String EXPIRES_AT = "expiresAt";
    private static final String PAYLOADS = "payloads";

    /** A reference's state: the entry's name, and the payload's index in it. */
    private static final Pattern REFERENCE = Pattern.compile("#([\\w-]{22})(\\d{1,3})");

    private final Adapter adapter;
    private final OutboxParts parts;
    private final String outbox;
    private final String queue;

    /** Spares a broadcast one write for each recipient. */
    private volatile String lastStored = "";

    StoredButtons(Adapter adapter, OutboxParts parts, String outbox, String account) {
        this.adapter = adapter;
        this.parts = parts;
        this.outbox = outbox;
        this.queue = "outbox-buttons:" + account;
    }

    /** Whether the payload only refers to a stored one. */
    public static boolean isReference(ButtonPayload payload) {
        return REFERENCE.matcher(payload.state()).matches();
    }

    /** The payload itself, or the one that it refers to; null if that has expired. It may block for the storage. */
    public @Nullable ButtonPayload resolve(ButtonPayload pressed) {
        Matcher reference = REFERENCE.matcher(pressed.state());
        if (!reference.matches()) {
            return pressed;
        }
        JsonNode entry = parts.breaker()
                .call(() -> Optional.ofNullable(parts.storage().queues().stagedPayload(queue, reference.group(1))))
                .map(StoredButtons::read)
                .orElse(null);
        if (entry == null || entry.path(EXPIRES_AT).asLong() <= parts.clock().millis()) {
            return null;
        }
        JsonNode payload = entry.path(PAYLOADS).get(Integer.parseInt(reference.group(2)));
        return payload == null ? null : ReplyCodec.readPayload(payload);
    }

    /** Sends the body with buttons that fit, once what they refer to is stored. */
    CompletableFuture<?> send(Body body, Function<Body, CompletableFuture<?>> sending) {
        if (!(body instanceof Body.Shown shown)
                || shown.message().content().keyboard().isEmpty()) {
            return sending.apply(body);
        }
        PayloadType encoding = shown.message().payloadType();
        Reply reply = shown.message().content();
        List<ButtonPayload> tooLong = reply.keyboard().stream()
                .flatMap(List::stream)
                .filter(Button.Action.class::isInstance)
                .map(button -> ((Button.Action) button).payload())
                .filter(payload -> !fits(payload, encoding))
                .toList();
        if (tooLong.isEmpty()) {
            return sending.apply(body);
        }
        long expiresAt = (parts.clock().millis() / DAY_MILLIS + 1 + DAYS_KEPT) * DAY_MILLIS;
        var entry = new EntryFormat.Writer();
        entry.json.put(EXPIRES_AT, expiresAt);
        tooLong.forEach(payload -> ReplyCodec.writePayload(
                payload, entry.json.withArrayProperty(PAYLOADS).addObject()));
        byte[] content = entry.toBytes();
        String name = nameOf(content);
        Body fitting = shown.with(reply.mapButtons(button -> {
            int index = button instanceof Button.Action action ? tooLong.indexOf(action.payload()) : -1;
            return index < 0
                    ? button
                    : new Button.Action(button.label(), reference(tooLong.get(index), name + index, encoding));
        }));
        return name.equals(lastStored)
                ? sending.apply(fitting)
                : Futures.then(store(name, content, expiresAt), (nothing, failure) -> {
                    CompletableFuture<?> started = failure == null
                            ? sending.apply(fitting)
                            : CompletableFuture.failedFuture(new SendDeferredException(failure));
                    return Futures.cancelling(CompletableFuture.anyOf(started), started);
                });
    }

    private CompletableFuture<Void> store(String name, byte[] content, long expiresAt) {
        var normal = StagingChange.Priority.NORMAL;
        byte[] removal = EntryCodec.followUp(new StagingChange.Remove(queue, name));
        String removalName = "buttons " + name;
        return parts.staging()
                .stage(
                        List.of(
                                new StagingChange.Put(queue, name, null, content, normal, Long.MAX_VALUE, name),
                                new StagingChange.Put(
                                        outbox, removalName, null, removal, normal, expiresAt, removalName)),
                        null)
                .thenRunAsync(() -> lastStored = name, parts.callbacks());
    }

    /** It keeps the button's name where that fits, since an immediate handler is chosen without a look into the storage. */
    private ButtonPayload reference(ButtonPayload stored, String place, PayloadType encoding) {
        var named = new ButtonPayload(stored.name(), List.of(), stored.stepToken(), "#" + place);
        return fits(named, encoding) ? named : new ButtonPayload("", List.of(), stored.stepToken(), named.state());
    }

    private boolean fits(ButtonPayload payload, PayloadType encoding) {
        return encoding.encode(payload).getBytes(UTF_8).length <= adapter.buttonDataBytes();
    }

    private static String nameOf(byte[] content) {
        byte[] hash = Arrays.copyOf(Digests.sha256().digest(content), 16);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(hash);
    }

    private static JsonNode read(byte[] entry) {
        try {
            return new EntryFormat.Reader(entry).json;
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
