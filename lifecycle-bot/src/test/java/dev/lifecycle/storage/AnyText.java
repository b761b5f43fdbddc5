package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.store.Session;
import dev.lifecycle.bot.store.SessionChange;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Checks that a storage gives back any text as it was given, wherever it stands. */
final class AnyText {

    private static final List<String> PIECES = List.of(
            "a",
            "é",
            "€",
            "\u0081",
            "Ж",
            "あ",
            "¥",
            "😀",
            "\0",
            "\uD83D",
            "\uDE00",
            "\\",
            "\\0041",
            "$1",
            "'",
            "?",
            "\033escaped:");

    private AnyText() {}

    static void assertKeptBy(Storage storage) {
        var random = new Random(1);
        Set<String> texts = new TreeSet<>(PIECES);
        while (texts.size() < 50) {
            texts.add(random.ints(4, 0, PIECES.size()).mapToObj(PIECES::get).collect(Collectors.joining()));
        }
        String account = "test:😀";
        ValueStore values = storage.values(account);
        try (QueueStore inbox = storage.inbox(account)) {
            assertThat(inbox.tryLock()).isTrue();
            for (String text : texts) {
                assertKeptWithAnEntry(inbox, values, text);
                values.set(text, text, text);
                assertThat(values.get(text, text)).isEqualTo(text);
                assertThat(values.list(text, "")).containsExactly(Map.entry(text, text));
            }
        }
    }

    private static void assertKeptWithAnEntry(QueueStore inbox, ValueStore values, String text) {
        QueueChanges arrival = QueueChanges.none();
        arrival.arrived().add(new StoredEntry(0, text, text, new byte[1], 0, 1));
        List<StoredEntry> stored = inbox.write(arrival);
        assertThat(stored).hasSize(1);
        assertThat(inbox.write(arrival)).isEmpty();
        assertThat(inbox.readLane(text, 0, Long.MAX_VALUE, 10))
                .usingRecursiveComparison()
                .isEqualTo(stored);

        var session = new Session(text, text, text, Instant.EPOCH);
        var failure = new FailedEntry(text, Instant.EPOCH, text, text, text, text);
        QueueChanges finish = Changes.finish(stored.get(0), new SessionChange(text, session));
        finish.failed().put(stored.get(0).position(), failure);
        inbox.write(finish);
        assertThat(values.sessions(List.of(text))).containsExactly(Map.entry(text, session));
        assertThat(inbox.failed(10)).containsExactly(failure);
        assertThat(inbox.replay(text, Instant.EPOCH)).isTrue();
    }
}
