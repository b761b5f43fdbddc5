package dev.lifecycle.bot.internal.outbox;

import dev.lifecycle.bot.message.SentMessage;
import java.util.List;

/** A message of which only the ids are known. */
record StoredIds(String id, List<String> partIds) implements SentMessage {

    StoredIds(List<String> partIds) {
        this(partIds.get(partIds.size() - 1), List.copyOf(partIds));
    }

    /** The message's ids as one text, a line for each. */
    static String write(SentMessage message) {
        return message.id() + "\n" + String.join("\n", message.partIds());
    }

    static StoredIds read(String text) {
        List<String> lines = List.of(text.split("\n", -1));
        return new StoredIds(lines.get(0), lines.subList(1, lines.size()));
    }
}
