package dev.lifecycle.bot.message;

import dev.lifecycle.bot.internal.text.LinkRules;
import java.net.URI;
import java.time.Duration;
import java.util.List;

/** What holds for a message on every platform. The numbers are Telegram's, which drops without a word what is past them. */
final class ReplyRules {

    private static final int MOST_IN_A_ROW = 12;
    private static final int MOST_BUTTONS = 300;
    private static final int MOST_FILES = 10;

    private ReplyRules() {}

    /** Refuses parts that do not go together. */
    static void check(Reply reply) {
        boolean changesInput = reply.input() != Reply.Input.UNCHANGED;
        boolean hasButtons = !reply.keyboard().isEmpty();
        if (changesInput && hasButtons) {
            throw moreThanOneKeyboard();
        }
        if ((changesInput || hasButtons)
                && reply.files().size() > 1
                && reply.text().isBlank()) {
            throw new IllegalArgumentException(
                    "An album cannot hold buttons or keys. Give it a text, which then carries them.");
        }
    }

    static IllegalArgumentException moreThanOneKeyboard() {
        return new IllegalArgumentException(
                "A message can have buttons, show keys, remove keys or force a reply, but only one of these");
    }

    static <T> List<List<T>> rows(List<List<T>> rows) {
        int all = 0;
        for (List<T> row : rows) {
            if (row.size() > MOST_IN_A_ROW) {
                throw new IllegalArgumentException("A row holds " + MOST_IN_A_ROW + " buttons, not " + row.size());
            }
            all += row.size();
        }
        if (all > MOST_BUTTONS) {
            throw new IllegalArgumentException(
                    "A message holds " + MOST_BUTTONS + " buttons, not " + all + ". A Menu shows a list in pages.");
        }
        return List.copyOf(rows);
    }

    static List<Media> album(List<Media> files) {
        if (files.size() > MOST_FILES) {
            throw new IllegalArgumentException("An album holds " + MOST_FILES + " files, not " + files.size());
        }
        List<Media.Kind> kinds = files.stream().map(Media::kind).distinct().toList();
        boolean mixable = List.of(Media.Kind.PHOTO, Media.Kind.VIDEO).containsAll(kinds)
                || kinds.equals(List.of(Media.Kind.DOCUMENT))
                || kinds.equals(List.of(Media.Kind.AUDIO));
        if (files.size() > 1 && !mixable) {
            throw new IllegalArgumentException(
                    "An album holds photos and videos, or only documents, or only audio files, but not " + kinds);
        }
        return List.copyOf(files);
    }

    static void label(String label) {
        if (label.isEmpty()) {
            throw new IllegalArgumentException("A button needs a label");
        }
    }

    static void webApp(URI url) {
        LinkRules.require(url);
        if (!"https".equalsIgnoreCase(url.getScheme())) {
            throw new IllegalArgumentException("A web app's URL must begin with https://");
        }
    }

    static Duration seconds(String what, Duration time) {
        if (time.toSeconds() < 1) {
            throw new IllegalArgumentException(what + " must be a second or more, not " + time);
        }
        return time;
    }
}
