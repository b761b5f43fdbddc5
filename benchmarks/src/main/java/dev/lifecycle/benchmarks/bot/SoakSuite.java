package dev.lifecycle.benchmarks.bot;

import dev.lifecycle.benchmarks.harness.Child;
import dev.lifecycle.benchmarks.harness.Layout;
import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.harness.Table;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Keeps a bot under mixed load, with faults, reloads and restarts, and tabulates what it holds over time. */
public final class SoakSuite {

    /** One process: how many samples it lives for, and whether SIGKILL or SIGTERM ends it. */
    private record Life(int samples, boolean killed) {}

    /** Only a short life follows a kill, as only there a repeated reply is let pass. */
    private static final List<Life> LIVES = List.of(
            new Life(1, true),
            new Life(1, false),
            new Life(1, true),
            new Life(1, false),
            new Life(14, true),
            new Life(1, false),
            new Life(1, false));

    private static final int SAMPLES = LIVES.stream().mapToInt(Life::samples).sum();

    // Together these ask for about 22 messages a second, of the 30 that pacing allows.
    private static final Duration VISIT_INTERVAL = Duration.ofMillis(500);
    private static final Duration ORDER_INTERVAL = Duration.ofMillis(200);
    private static final Duration BROADCAST_INTERVAL = Duration.ofSeconds(20);

    private static final Duration RELOAD_INTERVAL = Duration.ofSeconds(5);

    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private final Options options;
    private final LoadGenerator generator;
    private final StorageFile storage = new StorageFile(Layout.output("soak"));
    private final Table table = new Table(
            "Soak",
            "Heap is live heap after a full collection. Answered, waiting and repeated count updates. The last five"
                    + " columns count rows in the storage.",
            "Second",
            "Process",
            "Answered",
            "Waiting",
            "Repeated",
            "Heap, MB",
            "Threads",
            "Sockets",
            "Descriptors",
            "File, MB",
            "WAL, MB",
            "Ids",
            "Failed",
            "Sessions",
            "Staged",
            "Recipients");
    private final long startNanos = System.nanoTime();
    private int samples;

    private SoakSuite(Options options, LoadGenerator generator) throws IOException {
        this.options = options;
        this.generator = generator;
    }

    /** Prints the table, and tells whether every update was answered in order, and twice only after a kill. */
    public static boolean run(Options options) throws IOException, InterruptedException, SQLException {
        var faults = new Faults();
        try (var generator = new LoadGenerator(faults)) {
            var soak = new SoakSuite(options, generator);
            try {
                soak.liveAll();
            } finally {
                soak.table.print();
                System.out.printf("Calls: %s.%n%n", faults.counts());
            }
            System.out.printf("Updates: %s.%n", generator.tally());
            return true;
        } catch (IllegalStateException failure) {
            System.out.println("**Failed** `soak`: " + failure.getMessage());
            return false;
        }
    }

    private void liveAll() throws IOException, InterruptedException, SQLException {
        FileSystemUtils.deleteRecursively(storage.directory());
        generator.repeat(VISIT_INTERVAL, new Visits());
        generator.repeat(RELOAD_INTERVAL, Visits::reload);
        var storedWork = new StoredWork();
        generator.repeat(ORDER_INTERVAL, storedWork::order);
        generator.repeat(BROADCAST_INTERVAL, storedWork::broadcast);
        boolean afterKill = false;
        for (int number = 1; number <= LIVES.size(); number++) {
            Life life = LIVES.get(number - 1);
            long repeated = generator.tally().unexpected();
            Child bot = Launcher.launchSoak("soak-" + number, storage.directory(), generator.url(), options);
            try (bot) {
                live(bot, number == 1 ? "1" : number + (afterKill ? ", after SIGKILL" : ", after SIGTERM"), life);
            }
            Ledger.Tally tally = generator.tally();
            if (tally.reordered() > 0 || (!afterKill && tally.unexpected() > repeated)) {
                throw bot.failure("A reply was out of order, wrong, or repeated with no kill before it: " + tally);
            }
            afterKill = life.killed();
        }
    }

    private void live(Child bot, String label, Life life) throws IOException, InterruptedException, SQLException {
        // It has to catch up with the restart, so that no kill's repeats are left to a later process.
        Ledger.Tally atStart = generator.tally();
        await(bot, tally -> tally.answered() > atStart.answered() + atStart.open());
        for (int sample = 0; sample < life.samples(); sample++) {
            long due = startNanos + options.duration().toNanos() / SAMPLES * ++samples;
            TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
            sample(bot, label);
        }
        if (samples == SAMPLES) {
            generator.stop();
            await(bot, tally -> tally.open() == 0);
        } else if (life.killed()) {
            bot.kill();
        }
    }

    private void await(Child bot, Predicate<Ledger.Tally> condition) throws InterruptedException {
        long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
        while (!condition.test(generator.tally())) {
            Trial.pause(bot, deadline, "Updates were left unanswered: " + generator.tally());
        }
    }

    private void sample(Child bot, String process) throws IOException, InterruptedException, SQLException {
        bot.requireAlive();
        Path proc = Path.of("/proc", Long.toString(bot.pid()));
        List<String> descriptors = descriptors(proc);
        Ledger.Tally tally = generator.tally();
        String[] cells = Stream.of(
                        Duration.ofNanos(System.nanoTime() - startNanos).toSeconds(),
                        process,
                        tally.answered(),
                        tally.open(),
                        tally.unexpected(),
                        megabytes(bot.liveBytes("soak-heap-" + samples)),
                        threads(proc),
                        descriptors.stream()
                                .filter(target -> target.startsWith("socket:"))
                                .count(),
                        descriptors.size(),
                        megabytes(storage.bytes()),
                        megabytes(storage.logBytes()),
                        storage.rows("seen"),
                        storage.rows("failed"),
                        storage.rows("session"),
                        storage.rows("staged"),
                        storage.rows("broadcast_recipient"))
                .map(Object::toString)
                .toArray(String[]::new);
        table.row(cells);
        System.err.println("soak: " + String.join(" | ", cells));
    }

    private static long threads(Path proc) throws IOException {
        try (Stream<Path> tasks = Files.list(proc.resolve("task"))) {
            return tasks.count();
        }
    }

    /** What each open descriptor points to. */
    private static List<String> descriptors(Path proc) throws IOException {
        List<String> targets = new ArrayList<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(proc.resolve("fd"))) {
            for (Path link : links) {
                try {
                    targets.add(Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException ignored) {
                    // It was closed since the listing.
                }
            }
        }
        return targets;
    }

    private static String megabytes(long bytes) {
        return "%.1f".formatted(bytes / 1e6);
    }
}
