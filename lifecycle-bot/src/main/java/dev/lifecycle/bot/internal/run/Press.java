package dev.lifecycle.bot.internal.run;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.lifecycle.bot.adapter.IncomingUpdate;
import dev.lifecycle.bot.internal.Delivery;
import dev.lifecycle.bot.internal.StoredJson;
import dev.lifecycle.bot.message.Button;
import dev.lifecycle.bot.message.ButtonPayload;
import dev.lifecycle.bot.message.Chat;
import dev.lifecycle.bot.message.PayloadType;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.message.Sender;
import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The button that an update has pressed, if it is a press, and whether that press counts. Thread-safe.
 *
 * <p>A press that has its message redrawn leaves a {@link Redraw}, which commits with the update's finish. By it the same user's next
 * press is known as one that was aimed at the drawing before. Where the pressed button is on the new drawing too, it gets or loses a
 * mark there, so that a second tap on the old one differs from a first on the new.
 */
final class Press {

    /** Begins the state of a marked button. */
    private static final String MARK = "!";

    /** A second tap waits in the inbox right behind the first, so this need only outlast a deploy. */
    private static final Duration REMEMBERED = Duration.ofMinutes(10);

    /**
     * What a user's last press has made of a message. It is part of the storage's format.
     *
     * @param pressed the hash of the button's payload, with its mark
     * @param drawing that of the message as it was pressed
     * @param buttons the hashes of the new drawing's payloads, without marks
     */
    record Redraw(String updateId, int pressed, @Nullable String drawing, List<Integer> buttons) {}

    private final AccountHandlers account;
    private final Delivery delivery;
    private final IncomingUpdate update;
    private volatile @Nullable ButtonPayload marked;
    private volatile boolean read;
    private volatile boolean outdated;
    private volatile boolean secondTap;

    Press(AccountHandlers account, Delivery delivery) {
        this.account = account;
        this.delivery = delivery;
        this.update = delivery.update();
    }

    /** Reads what the storage has about the press, once. The other methods give what this has found. */
    void read() {
        ButtonPayload sent = read ? null : account.router().payloadOf(update);
        if (sent == null) {
            return;
        }
        ButtonPayload whole = account.outbox().buttons().resolve(sent);
        Redraw last = whole == null ? null : lastRedraw();
        if (whole != null && last != null && isAimedAtReplacedDrawing(last)) {
            boolean again = last.pressed() == hash(whole);
            outdated = again || !last.buttons().contains(hash(unmarked(whole)));
            secondTap = again && !account.router().scenes().takesButton(whole.name());
        }
        outdated |= whole == null;
        marked = whole;
        read = true;
    }

    /** Null if the update is no press of a button that the bot can read. */
    @Nullable
    ButtonPayload payload() {
        ButtonPayload known = marked;
        return known == null ? null : unmarked(known);
    }

    /** Whether it must reach no handler: its data has expired, or its user has had that drawing replaced. */
    boolean isOutdated() {
        return outdated;
    }

    /** Whether it repeats the press before it, whose result the user can see, so that there is nothing to tell. */
    boolean isSecondTap() {
        return secondTap;
    }

    /** The reply that is to replace the pressed message, with the pressed button told apart from its successor. */
    Reply markSuccessor(Reply reply) {
        ButtonPayload pressed = marked;
        if (pressed == null || key() == null || pressed.state().startsWith(MARK)) {
            return reply;
        }
        return reply.mapButtons(button ->
                button instanceof Button.Action action && action.payload().equals(pressed)
                        ? new Button.Action(action.label(), pressed.withState(MARK + pressed.state()))
                        : button);
    }

    /** Notes that the reply has taken the place of the pressed message, or is stored to do so. It does not block. */
    void redrawn(Reply reply) {
        ButtonPayload pressed = marked;
        String key = key();
        if (pressed == null || key == null) {
            return;
        }
        List<Integer> buttons = reply.keyboard().stream()
                .flatMap(List::stream)
                .filter(Button.Action.class::isInstance)
                .map(button -> hash(unmarked(((Button.Action) button).payload())))
                .toList();
        String state = StoredJson.MAPPER
                .valueToTree(new Redraw(update.id(), hash(pressed), update.drawing(), buttons))
                .toString();
        var entry = new Session("", "", state, account.bus().clock().instant().plus(REMEMBERED));
        delivery.changeSessions(List.of(new SessionChange(key, entry)), Map.of(), true);
    }

    /** Somebody else's press, or an edit, may have brought the button back since. */
    private boolean isAimedAtReplacedDrawing(Redraw last) {
        String drawing = update.drawing();
        return !last.updateId().equals(update.id()) && (drawing == null || drawing.equals(last.drawing()));
    }

    private @Nullable Redraw lastRedraw() {
        String key = key();
        String state = key == null
                ? null
                : account.sessions()
                        .noteUnder(key, delivery, account.bus().clock().instant());
        if (state == null) {
            return null;
        }
        try {
            return StoredJson.MAPPER.readValue(state, Redraw.class);
        } catch (JsonProcessingException damaged) {
            throw new IllegalStateException("The last redraw of a message is unreadable: " + state, damaged);
        }
    }

    private @Nullable String key() {
        Chat chat = update.replyTarget();
        Sender sender = update.sender();
        String message = update.messageId();
        return chat == null || sender == null || message == null
                ? null
                : String.join(
                        " ", "redraw", Objects.toString(update.onBehalfOf(), ""), chat.id(), message, sender.id());
    }

    private static ButtonPayload unmarked(ButtonPayload payload) {
        return payload.state().startsWith(MARK)
                ? payload.withState(payload.state().substring(MARK.length()))
                : payload;
    }

    /** The same in every process, which a record's own hash need not be. */
    private static int hash(ButtonPayload payload) {
        var checksum = new CRC32();
        checksum.update(PayloadType.BASE64.encode(payload).getBytes(StandardCharsets.UTF_8));
        return (int) checksum.getValue();
    }
}
