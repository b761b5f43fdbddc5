package dev.lifecycle.benchmarks.bot;

import dev.lifecycle.benchmarks.bot.soak.SoakBot;
import java.util.function.BiConsumer;

/** The soak's questions that are answered by stored work. Each has a new chat, as no order is promised among them. */
final class StoredWork {

    private long lastChat = 1_000_000_000;

    /** Its answer passes through a durable event, a schedule and the outbox. */
    void order(BiConsumer<Updates.Kind, Long> ask) {
        ask.accept(Updates.command("order"), ++lastChat);
    }

    /** Has some chats wait for a broadcast, and then starts it. */
    void broadcast(BiConsumer<Updates.Kind, Long> ask) {
        long editor = ++lastChat;
        for (int i = 0; i < SoakBot.READERS; i++) {
            ask.accept(
                    (id, chat) -> Updates.command("listen").ask(id, chat).expecting("news from " + editor), ++lastChat);
        }
        ask.accept(Updates.command("news"), editor);
    }
}
