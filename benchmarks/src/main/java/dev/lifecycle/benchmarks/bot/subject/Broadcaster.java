package dev.lifecycle.benchmarks.bot.subject;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.client.ClientOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.Random;
import java.util.UUID;
import org.postgresql.ds.PGSimpleDataSource;

/** An echo bot in plain Java, with pacing on. It times the storing of broadcasts, and then sends the largest. */
public final class Broadcaster {

    public static final String NEWS = "news";

    /** Begins the line with the seconds that storing took: for a tenth of the recipients, and for all. */
    public static final String STORED = "stored ";

    public static final int RECIPIENTS = 1_000_000;

    private Broadcaster() {}

    public static void main(String[] arguments) {
        var client = ClientOptions.of(System.getProperty("bench.token"))
                .apiUrl(URI.create(System.getProperty("bench.api-url")));
        try (Bot bot =
                Bot.create(new BotOptions().adapter(new TelegramAdapter(client)).storage(storage()))) {
            secondsToStore(bot, RECIPIENTS / 10, false);
            double tenth = secondsToStore(bot, RECIPIENTS / 10, false);
            System.out.println(STORED + tenth + " " + secondsToStore(bot, RECIPIENTS, true));
            bot.addPlugins(Plugin.named("echo").onCommand("echo", UpdateContext::argumentText))
                    .run();
        }
    }

    private static double secondsToStore(Bot bot, int recipients, boolean send) {
        String id = UUID.randomUUID().toString();
        long began = System.nanoTime();
        // In no order, which is the worst case for an index.
        bot.broadcasts()
                .start(id, new Random(1).longs(recipients, 1_000_000, 1L << 52), Reply.text(send ? NEWS : "draft"));
        double seconds = (System.nanoTime() - began) / 1e9;
        if (!send) {
            bot.broadcasts().cancel(id);
        }
        return seconds;
    }

    private static Storage storage() {
        String place = System.getProperty("bench.storage");
        if (!place.startsWith("jdbc:")) {
            return Storages.sqlite(Path.of(place));
        }
        var dataSource = new PGSimpleDataSource();
        dataSource.setUrl(place);
        return Storages.postgres(dataSource);
    }
}
