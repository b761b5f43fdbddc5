package dev.lifecycle.benchmarks.bot;

import dev.lifecycle.benchmarks.bot.subject.Broadcaster;
import dev.lifecycle.benchmarks.harness.Child;
import dev.lifecycle.benchmarks.harness.Layout;
import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.harness.Samples;
import dev.lifecycle.benchmarks.harness.Table;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** A paced broadcast to a million chats in a small heap, while other chats get replies. */
public final class BroadcastSuite {

    private static final int ALLOWED_PER_SECOND = 30;
    private static final int WARM_UP_QUESTIONS = 20;
    private static final int QUESTIONS_PER_ROUND = 40;
    private static final int MEAN_PAUSE_MILLIS = 250;
    private static final int ANSWER_DELAY_MILLIS = 50;

    private final Set<Long> recipients = ConcurrentHashMap.newKeySet();
    private final AtomicInteger repeats = new AtomicInteger();
    private final Map<Long, Question> open = new ConcurrentHashMap<>();
    private final List<Double> replyMillis = new CopyOnWriteArrayList<>();
    private final Random pauses = new Random(1);
    private final Vertx vertx = Vertx.vertx();
    private final Context loop = vertx.getOrCreateContext();
    private final BotApiServer server = new BotApiServer(vertx, this::heard, request -> false);
    private int lastQuestion;

    private BroadcastSuite() {}

    /** Prints the table. It throws if a recipient got a message twice, or a question no reply. */
    public static void run(Options options) throws IOException, InterruptedException {
        var table = new Table(
                "Broadcasts",
                "A million recipients in a 128 MB heap, with pacing on and answers that take 50 ms. The allowed rate is 30 "
                        + "messages a second, less the replies. A reply is timed from its update to its request.",
                "Storage",
                "Storing 100,000, s",
                "Storing 1,000,000, s",
                "Of the allowed rate, %",
                "Reply p50, ms",
                "Reply p99, ms",
                "Live heap, MB");
        Path directory = Layout.output("broadcast");
        FileSystemUtils.deleteRecursively(directory);
        new BroadcastSuite().measure("SQLite", directory.toString(), options, table);
        Optional<String> url = Launcher.postgres(options);
        if (url.isPresent()) {
            new BroadcastSuite().measure("PostgreSQL", url.get(), options, table);
        }
        table.print();
    }

    private void measure(String name, String storage, Options options, Table table)
            throws IOException, InterruptedException {
        var port = new CompletableFuture<Integer>();
        loop.runOnContext(nothing -> {
            server.delayAnswers(ANSWER_DELAY_MILLIS);
            server.listen().onComplete(port::complete, port::completeExceptionally);
        });
        String log = "broadcast-" + name;
        try (Child bot =
                Launcher.launchBroadcaster(log, "http://" + BotApiServer.HOST + ":" + port.join(), storage, options)) {
            while (recipients.isEmpty()) {
                bot.requireAlive();
                Thread.sleep(MEAN_PAUSE_MILLIS);
            }
            // This also uses up the burst that pacing allows at first.
            ask(WARM_UP_QUESTIONS);
            replyMillis.clear();
            int before = recipients.size();
            long began = System.nanoTime();
            ask(options.rounds() * QUESTIONS_PER_ROUND);
            int sent = recipients.size() - before;
            double allowed = (System.nanoTime() - began) / 1e9 * ALLOWED_PER_SECOND - replyMillis.size();
            if (repeats.get() > 0 || !open.isEmpty()) {
                throw bot.failure("%d messages were repeated, and %d questions got no reply"
                        .formatted(repeats.get(), open.size()));
            }
            String[] stored = Files.readAllLines(Layout.output(log + ".log")).stream()
                    .filter(line -> line.startsWith(Broadcaster.STORED))
                    .findFirst()
                    .orElseThrow()
                    .split(" ", -1);
            Samples replies = Samples.of(replyMillis, millis -> millis);
            table.row(
                    name,
                    Samples.format(Double.parseDouble(stored[1])),
                    Samples.format(Double.parseDouble(stored[2])),
                    Samples.format(100 * sent / allowed),
                    Samples.format(replies.median()),
                    Samples.format(replies.percentile(99)),
                    Samples.format(bot.liveBytes("heap-" + log) / 1e6));
        } finally {
            vertx.close().await();
        }
    }

    /** Asks from new chats at uneven times, so that the questions do not fall into step with the pacing. */
    private void ask(int questions) throws InterruptedException {
        for (int i = 0; i < questions; i++) {
            int id = ++lastQuestion;
            loop.runOnContext(nothing -> {
                Question question = Updates.command("echo").ask(id, id);
                open.put(question.chat(), question);
                server.offer(question);
                server.flush();
            });
            Thread.sleep(MEAN_PAUSE_MILLIS / 2 + pauses.nextInt(MEAN_PAUSE_MILLIS));
        }
        Thread.sleep(4 * MEAN_PAUSE_MILLIS);
    }

    private @Nullable Question heard(long chat, String text) {
        if (text.equals(Broadcaster.NEWS)) {
            repeats.addAndGet(recipients.add(chat) ? 0 : 1);
            return null;
        }
        Question question = open.remove(chat);
        if (question != null) {
            replyMillis.add((System.nanoTime() - question.askedNanos()) / 1e6);
        }
        return question;
    }
}
