package dev.lifecycle.bot.message;

import dev.lifecycle.bot.internal.text.LinkRules;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A message to send. Text that is too long for the platform goes as several, with the media on the first and the
 * buttons on the last. Immutable: each method gives a changed copy, or throws an {@link IllegalArgumentException} if no chat could
 * show that copy whole.
 */
public final class Reply {

    /** What a message does to the field that the user writes in. A message with buttons can do nothing to it. */
    public enum Input {
        UNCHANGED,
        /** It shows its {@link #keys()} until another message removes them. */
        KEYS,
        /** It shows its {@link #keys()} until one is used. */
        ONE_TIME_KEYS,
        REMOVE_KEYS,
        FORCE_REPLY
    }

    /** Never changed once a reply holds it. */
    private static final class Parts {
        final Text text;
        List<List<Button>> keyboard = List.of();
        List<List<ReplyKey>> keys = List.of();
        Input input = Input.UNCHANGED;
        List<Media> files = List.of();
        boolean replacing;
        boolean silent;
        boolean previewsLinks = true;

        @Nullable
        URI previewedLink;

        @Nullable
        String quoted;

        @Nullable
        Duration expiry;

        @Nullable
        Duration lifetime;

        Parts(Text text) {
            this.text = text;
        }

        Parts copy() {
            var copy = new Parts(text);
            copy.keyboard = keyboard;
            copy.keys = keys;
            copy.input = input;
            copy.files = files;
            copy.replacing = replacing;
            copy.silent = silent;
            copy.previewsLinks = previewsLinks;
            copy.previewedLink = previewedLink;
            copy.quoted = quoted;
            copy.expiry = expiry;
            copy.lifetime = lifetime;
            return copy;
        }
    }

    private final Parts parts;

    private Reply(Parts parts) {
        this.parts = parts;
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
        return new Reply(new Parts(text));
    }

    /** A file with no caption. */
    public static Reply of(Media media) {
        return text("").with(media);
    }

    /** Adds a row of up to 12 buttons. A message holds 300. */
    public Reply row(Button... buttons) {
        return rows(List.of(buttons), Math.max(1, buttons.length));
    }

    /** Adds the buttons, that many to a row. */
    public Reply rows(List<? extends Button> buttons, int perRow) {
        if (perRow < 1) {
            throw new IllegalArgumentException("A row holds at least one button");
        }
        List<List<Button>> rows = new ArrayList<>(parts.keyboard);
        for (int from = 0; from < buttons.size(); from += perRow) {
            rows.add(List.copyOf(buttons.subList(from, Math.min(buttons.size(), from + perRow))));
        }
        return changed(copy -> copy.keyboard = ReplyRules.rows(rows));
    }

    /** Puts in place of each button what the function gives for it. */
    public Reply mapButtons(UnaryOperator<Button> change) {
        return changed(copy -> copy.keyboard = parts.keyboard.stream()
                .map(row -> row.stream().map(change).toList())
                .toList());
    }

    /** Adds a row to a keyboard that takes the place of the user's own, and stays until {@link #removeKeys()}. */
    public Reply keyRow(ReplyKey... row) {
        if (row.length == 0) {
            return this;
        }
        List<List<ReplyKey>> rows = new ArrayList<>(parts.keys);
        rows.add(List.of(row));
        return (parts.keys.isEmpty() ? withInput(Input.KEYS) : this).changed(copy -> copy.keys = ReplyRules.rows(rows));
    }

    /** Adds a row of keys that send their labels as messages. */
    public Reply keyRow(String... labels) {
        return keyRow(Stream.of(labels).map(ReplyKey::of).toArray(ReplyKey[]::new));
    }

    /** Has the keys, which must have been added, fold away when one is used. */
    public Reply oneTimeKeys() {
        if (parts.keys.isEmpty()) {
            throw new IllegalArgumentException("This message has no keys: call keyRow first");
        }
        return changed(copy -> copy.input = Input.ONE_TIME_KEYS);
    }

    /** Removes the keys that an earlier message has shown. */
    public Reply removeKeys() {
        return withInput(Input.REMOVE_KEYS);
    }

    /**
     * Opens the user's reply field on this message, so that their answer reaches even a bot in privacy mode. In a group this, like
     * keys, concerns only the user whose message it answers, and else everyone.
     */
    public Reply forceReply() {
        return withInput(Input.FORCE_REPLY);
    }

    /** Sets its file, whose caption the text becomes. */
    public Reply with(Media file) {
        return with(List.of(file));
    }

    /**
     * Sets its files, which go as an album: up to 10 photos and videos, or documents, or audio files. An album cannot hold buttons or
     * keys, so with those the text follows it as a message of its own.
     */
    public Reply with(List<Media> files) {
        return changed(copy -> copy.files = ReplyRules.album(files));
    }

    /**
     * Makes it take the place of the message whose button was pressed. Without a file of its own it keeps that message's, and
     * becomes its caption. Where the platform cannot make that edit, it is a new message, and the old one loses its buttons.
     */
    public Reply replacing() {
        return changed(copy -> copy.replacing = true);
    }

    /** Shows it as a reply to the message that it answers, if there is one. */
    public Reply quoting() {
        return quoting("");
    }

    /** Shows it as a reply to that message of its chat. It is sent even if that one has been deleted. */
    public Reply quoting(String messageId) {
        return changed(copy -> copy.quoted = messageId);
    }

    /** Sends it without a sound. */
    public Reply silent() {
        return changed(copy -> copy.silent = true);
    }

    /** Shows no preview of its first link. */
    public Reply withoutLinkPreview() {
        return changed(copy -> {
            copy.previewsLinks = false;
            copy.previewedLink = null;
        });
    }

    /** Shows a preview of that URL, and not of its first link. */
    public Reply withLinkPreview(URI url) {
        LinkRules.require(url);
        return changed(copy -> {
            copy.previewsLinks = true;
            copy.previewedLink = url;
        });
    }

    /**
     * Has it dropped if it could not be sent within that time of being queued, as in a chat that is far behind. The hook
     * {@code message.failed} then tells.
     */
    public Reply expiringAfter(Duration time) {
        return changed(copy -> copy.expiry = ReplyRules.seconds("A reply's expiry", time));
    }

    /**
     * Has it deleted when that time has passed since it was sent. The deletion is stored, so it outlives a restart. On Telegram, a
     * reply with 48 hours or more is refused when it is queued.
     */
    public Reply deleteAfter(Duration time) {
        return changed(copy -> copy.lifetime = ReplyRules.seconds("The time until a deletion", time));
    }

    /** What it says, with its formatting. */
    public Text content() {
        return parts.text;
    }

    /** What it says, without. */
    public String text() {
        return parts.text.toString();
    }

    /** Its rows of buttons. */
    public List<List<Button>> keyboard() {
        return parts.keyboard;
    }

    /** Its rows of keys. */
    public List<List<ReplyKey>> keys() {
        return parts.keys;
    }

    /** What it does to the user's input field. */
    public Input input() {
        return parts.input;
    }

    /** Its file, or the first of its album. */
    public @Nullable Media media() {
        return parts.files.isEmpty() ? null : parts.files.get(0);
    }

    /** All its files. */
    public List<Media> files() {
        return parts.files;
    }

    /** Whether it is meant to take the place of the message whose button was pressed. */
    public boolean isReplacing() {
        return parts.replacing;
    }

    /** The id of the message that it quotes: empty for the one that it answers, and null for none. */
    public @Nullable String quoted() {
        return parts.quoted;
    }

    /** Whether it makes no sound. */
    public boolean isSilent() {
        return parts.silent;
    }

    /** Whether it may show the preview of a link. */
    public boolean previewsLinks() {
        return parts.previewsLinks;
    }

    /** The URL to preview; null for its first link. */
    public @Nullable URI previewedLink() {
        return parts.previewedLink;
    }

    /** How long it may wait to be sent; null for any time. */
    public @Nullable Duration expiry() {
        return parts.expiry;
    }

    /** How long after it was sent the bot deletes it; null for never. */
    public @Nullable Duration lifetime() {
        return parts.lifetime;
    }

    private Reply withInput(Input input) {
        if (parts.input != Input.UNCHANGED && parts.input != input) {
            throw ReplyRules.moreThanOneKeyboard();
        }
        return changed(copy -> copy.input = input);
    }

    private Reply changed(Consumer<Parts> change) {
        Parts copy = parts.copy();
        change.accept(copy);
        var reply = new Reply(copy);
        ReplyRules.check(reply);
        return reply;
    }
}
