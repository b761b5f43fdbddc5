package dev.lifecycle.bot.message;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A message to send. Text that is too long for the platform goes as several, with the media on the first and the
 * buttons on the last. Immutable: each method gives a changed copy.
 */
public final class Reply {

    private final Text text;
    private final List<List<Button>> keyboard;
    private final @Nullable Media media;
    private final boolean replacing;
    private final boolean forcingReply;
    private final @Nullable Duration expiry;

    private Reply(
            Text text,
            List<List<Button>> keyboard,
            @Nullable Media media,
            boolean replacing,
            boolean forcingReply,
            @Nullable Duration expiry) {
        if (forcingReply && !keyboard.isEmpty()) {
            throw new IllegalArgumentException("A message can have buttons or force a reply, but not both");
        }
        this.forcingReply = forcingReply;
        this.expiry = expiry;
        this.text = text;
        this.keyboard = keyboard;
        this.media = media;
        this.replacing = replacing;
    }

    /** A message that shows exactly this text: nothing in it is read as markup. */
    public static Reply text(String text) {
        return of(Text.of(text));
    }

    /** A message in Markdown, as {@link Text#markdown} reads it. */
    public static Reply markdown(String markdown) {
        return of(Text.markdown(markdown));
    }

    /** A message with formatting. */
    public static Reply of(Text text) {
        return new Reply(text, List.of(), null, false, false, null);
    }

    /** A file with no caption. */
    public static Reply of(Media media) {
        return text("").with(media);
    }

    /** Adds a row of buttons. */
    public Reply row(Button... buttons) {
        return rows(List.of(buttons), Math.max(1, buttons.length));
    }

    /** Adds the buttons, that many to a row. */
    public Reply rows(List<? extends Button> buttons, int perRow) {
        if (perRow < 1) {
            throw new IllegalArgumentException("A row holds at least one button");
        }
        List<List<Button>> rows = new ArrayList<>(keyboard);
        for (int from = 0; from < buttons.size(); from += perRow) {
            rows.add(List.copyOf(buttons.subList(from, Math.min(buttons.size(), from + perRow))));
        }
        return new Reply(text, List.copyOf(rows), media, replacing, forcingReply, expiry);
    }

    /** Puts in place of each button what the function gives for it. */
    public Reply mapButtons(UnaryOperator<Button> change) {
        return new Reply(
                text,
                keyboard.stream().map(row -> row.stream().map(change).toList()).toList(),
                media,
                replacing,
                forcingReply,
                expiry);
    }

    /** Adds a file, whose caption the text becomes. */
    public Reply with(Media file) {
        return new Reply(text, keyboard, file, replacing, forcingReply, expiry);
    }

    /** Makes it take the place of the message whose button was pressed. Where that cannot be, it is a new message. */
    public Reply replacing() {
        return new Reply(text, keyboard, media, true, forcingReply, expiry);
    }

    /**
     * Has it dropped if it could not be sent within that time of being queued, as in a chat that is far behind. The hook
     * {@code message.failed} then tells.
     */
    public Reply expiringAfter(Duration time) {
        if (time.toSeconds() < 1) {
            throw new IllegalArgumentException("A reply's expiry must be a second or more, not " + time);
        }
        return new Reply(text, keyboard, media, replacing, forcingReply, time);
    }

    /**
     * Opens the user's reply field on this message, so that their answer reaches even a bot in privacy mode. In a group it does so
     * only for the user whose message it answers, and else for everyone. It is always a new message.
     *
     * @throws IllegalArgumentException if it has buttons
     */
    public Reply forceReply() {
        return new Reply(text, keyboard, media, replacing, true, expiry);
    }

    /** Whether it opens the user's reply field. */
    public boolean isForcingReply() {
        return forcingReply;
    }

    /** How long it may wait to be sent; null for any time. */
    public @Nullable Duration expiry() {
        return expiry;
    }

    /** What it says, with its formatting. */
    public Text content() {
        return text;
    }

    /** What it says, without. */
    public String text() {
        return text.toString();
    }

    /** Its rows of buttons. */
    public List<List<Button>> keyboard() {
        return keyboard;
    }

    /** Its file. */
    public @Nullable Media media() {
        return media;
    }

    /** Whether it is meant to take the place of the message whose button was pressed. */
    public boolean isReplacing() {
        return replacing && !forcingReply;
    }
}
