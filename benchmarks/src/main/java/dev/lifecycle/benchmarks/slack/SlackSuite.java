package dev.lifecycle.benchmarks.slack;

import dev.lifecycle.benchmarks.harness.Child;
import dev.lifecycle.benchmarks.harness.Layout;
import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.harness.Samples;
import dev.lifecycle.benchmarks.harness.Table;
import dev.lifecycle.test.ChatUser;
import dev.lifecycle.test.FakeSlack;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** Measures the CPU that {@link SlackEcho} takes, in a process of its own, against the test kit's fake. */
public final class SlackSuite {

    private static final int CHATS = 500;
    private static final Duration LONGEST_WAVE = Duration.ofMinutes(1);

    private SlackSuite() {}

    /** Prints the table. */
    public static void run(Options options) throws IOException, InterruptedException {
        Path directory = Layout.output("slack-storage");
        FileSystemUtils.deleteRecursively(directory);
        List<Double> rounds = new ArrayList<>();
        try (FakeSlack slack = FakeSlack.start()) {
            List<String> jvm = new ArrayList<>(options.jvmOptions());
            slack.properties().forEach((name, value) -> jvm.add("-D" + name + "=" + value));
            jvm.add("-Dlifecycle.slack.directory=" + directory);
            List<Path> classPath = List.of(Layout.classes().resolveSibling("benchmarks.jar"));
            try (Child bot = Child.jvm("slack", Layout.JAVA, jvm, classPath, SlackEcho.class.getName())) {
                microsPerUpdate(slack, bot, options.warmUp());
                for (int round = 0; round < options.rounds(); round++) {
                    rounds.add(microsPerUpdate(slack, bot, options.round()));
                }
            }
        }
        var table = new Table(
                "Slack",
                ("An echo in Socket Mode on SQLite and OkHttp 5, without pacing, in waves of one message from each of %d chats. As on Slack, each"
                                + " reply comes back as an event. Median and range of %d rounds.")
                        .formatted(CHATS, options.rounds()),
                "Adapter",
                "CPU µs per update");
        table.row("Slack", Samples.of(rounds, Double::doubleValue).toString());
        table.print();
    }

    private static double microsPerUpdate(FakeSlack slack, Child bot, Duration length) throws InterruptedException {
        Duration before = bot.cpu();
        long began = System.nanoTime();
        long updates = 0;
        do {
            wave(slack, bot);
            updates += CHATS;
        } while (System.nanoTime() - began < length.toNanos());
        return bot.cpu().minus(before).toNanos() / 1000.0 / updates;
    }

    private static void wave(FakeSlack slack, Child bot) throws InterruptedException {
        slack.reset();
        for (long user = 1; user <= CHATS; user++) {
            slack.send(new ChatUser(user, "User", null, user), "hello");
        }
        long began = System.nanoTime();
        while (slack.calls("chat.postMessage").size() < CHATS || !slack.isIdle()) {
            bot.requireAlive();
            if (System.nanoTime() - began > LONGEST_WAVE.toNanos()) {
                throw bot.failure("Not every message was answered");
            }
            Thread.sleep(2);
        }
    }
}
