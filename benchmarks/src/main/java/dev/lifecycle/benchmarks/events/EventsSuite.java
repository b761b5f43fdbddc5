package dev.lifecycle.benchmarks.events;

import dev.lifecycle.benchmarks.bot.ThrowawayPostgres;
import dev.lifecycle.benchmarks.harness.Child;
import dev.lifecycle.benchmarks.harness.Layout;
import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.harness.Table;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Runs each subject in a JVM of its own, one after the other, on one PostgreSQL server. */
public final class EventsSuite {

    private static final String PACKAGE = EventsSuite.class.getPackageName() + ".";

    private final Options options;
    private final String url;

    private EventsSuite(Options options, String url) {
        this.options = options;
        this.url = url;
    }

    /** Runs {@code events} and {@code schedules}, as far as they are selected. */
    public static void run(Options options) throws IOException, InterruptedException {
        if (!options.selects("events") && !options.selects("schedules")) {
            return;
        }
        Optional<String> url = options.jdbcUrl().isPresent() ? options.jdbcUrl() : ThrowawayPostgres.start(freePort());
        if (url.isEmpty()) {
            System.err.println("Skipped events and schedules: PostgreSQL is not installed.");
            return;
        }
        var suite = new EventsSuite(options, url.get());
        if (options.selects("events")) {
            suite.compare();
        }
        if (options.selects("schedules")) {
            suite.holdSchedules();
        }
    }

    private void compare() throws IOException, InterruptedException {
        var table = new Table(
                "Durable events",
                "Eight threads each commit a row and its event. A round of 10,000 ends when all are handled and recorded. "
                        + "Median and range of three rounds, after the warm-up. Then one thread commits 200 events a second.",
                "Subject",
                "Events a second",
                "Commit to handler, p50 ms",
                "p99 ms");
        table.row(measure("No event", "NoEvents", "postgres", "lifecycle"));
        table.row(measure("One more insert", "OneMoreInsert", "postgres", "lifecycle"));
        table.row(measure("Lifecycle", "LifecycleEvents", "postgres", "lifecycle"));
        if (options.subjects().isEmpty()) {
            table.row(measure("db-scheduler", "DbSchedulerEvents", "postgres", "db-scheduler"));
            table.row(measure("Spring Modulith", "ModulithEvents", "postgres", "modulith"));
        }
        table.print();
    }

    private void holdSchedules() throws IOException, InterruptedException {
        var table = new Table(
                "A million schedules",
                "A 128 MB heap. CPU over 10 idle seconds; then 1,000 more schedules fall due within 5 seconds, twice. The second time counts.",
                "Pending",
                "Live heap, MB",
                "Idle CPU, ms a second",
                "Late, p50 ms",
                "p99 ms");
        table.row(measure("1,000,000", "PendingSchedules", "postgres", "lifecycle"));
        table.print();
    }

    private String[] measure(String title, String mainClass, String... libraries)
            throws IOException, InterruptedException {
        System.err.println("Measuring " + mainClass);
        List<Path> classPath = new ArrayList<>(List.of(Layout.classes()));
        for (String set : libraries) {
            classPath.addAll(Layout.libraries(set));
        }
        // The peers' own sets lack it, or would bring a version that is too old for Spring Boot.
        Layout.libraries("lifecycle").stream()
                .filter(jar -> jar.getFileName().toString().startsWith("slf4j-api"))
                .forEach(classPath::add);
        String schema = mainClass.toLowerCase(Locale.ROOT) + "_"
                + ProcessHandle.current().pid();
        List<String> settings = new ArrayList<>(List.of(
                mainClass.equals("PendingSchedules") ? "-Xmx128m" : "-Xmx512m",
                "-Dlogging.level.root=warn",
                "-Dspring.main.web-application-type=none",
                "-Dspring.datasource.url=" + url + "&currentSchema=" + schema,
                "-Dschema=" + schema));
        settings.addAll(options.jvmOptions());
        try (Child child = Child.jvm(mainClass, Layout.JAVA, settings, classPath, PACKAGE + mainClass)) {
            String figures = child.output().stream()
                    .filter(line -> line.startsWith(OrderLoad.RESULT))
                    .findFirst()
                    .orElseThrow(() -> child.failure("It printed no result"));
            return (title + figures.substring(OrderLoad.RESULT.length())).split("\t", -1);
        }
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
