package dev.lifecycle.benchmarks.bot;

import dev.lifecycle.benchmarks.bot.soak.SoakBot;
import dev.lifecycle.benchmarks.bot.subject.Broadcaster;
import dev.lifecycle.benchmarks.harness.Child;
import dev.lifecycle.benchmarks.harness.Layout;
import dev.lifecycle.benchmarks.harness.Options;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.springframework.util.FileSystemUtils;

/** Starts a subject in a JVM of its own, pointed at the load generator. */
final class Launcher {

    /** A set-up needs something that this machine or command line lacks. */
    static final class Unavailable extends Exception {
        private static final long serialVersionUID = 1;

        Unavailable(String remedy) {
            super(remedy);
        }
    }

    private static final List<String> HEAP = List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError");

    private Launcher() {}

    /** Starts the bot, with its files in a directory of that name, which is emptied first. */
    static Child launch(String name, Subject subject, Setup setup, String apiUrl, Options options)
            throws IOException, InterruptedException, Unavailable {
        Path java = setup == Setup.VIRTUAL_THREADS
                ? options.java25().orElseThrow(() -> new Unavailable("name a Java 25 launcher with --java25"))
                : Layout.JAVA;
        String token = newToken();
        var jvmOptions = new ArrayList<>(HEAP);
        if (subject == Subject.LIFECYCLE) {
            jvmOptions.addAll(lifecycleOptions(name, setup, token, apiUrl, options));
        } else {
            jvmOptions.add("-Dbench.token=" + token);
            jvmOptions.add("-Dbench.api-url=" + apiUrl);
            jvmOptions.add("-Dbench.async=" + (subject == Subject.PENGRAD_ASYNC));
        }
        jvmOptions.addAll(setup.jvmOptions);
        jvmOptions.addAll(options.jvmOptions());
        List<Path> classPath = classPath(subject);
        if (setup == Setup.POSTGRES) {
            classPath.addAll(Layout.libraries("postgres"));
        }
        return Child.jvm(name, java, jvmOptions, classPath, subject.mainClass);
    }

    /** Starts the soak's bot, on whatever an earlier one has left in the storage directory. */
    static Child launchSoak(String name, Path storage, String apiUrl, Options options) throws IOException {
        var jvmOptions = new ArrayList<>(HEAP);
        jvmOptions.addAll(lifecycleSettings("1:soak", apiUrl, storage, 0));
        jvmOptions.add("-Dlifecycle.telegram.rate-limit.enabled=true");
        // Many handlers throw.
        jvmOptions.add("-Dlogging.exception-conversion-word=%ex{1}");
        jvmOptions.addAll(options.jvmOptions());
        return Child.jvm(name, Layout.JAVA, jvmOptions, classPath(Subject.LIFECYCLE), SoakBot.class.getName());
    }

    /** Starts the broadcasting bot on an SQLite directory or a JDBC URL. */
    static Child launchBroadcaster(String name, String apiUrl, String storage, Options options) throws IOException {
        var jvmOptions = new ArrayList<>(HEAP);
        jvmOptions.addAll(List.of(
                "-Xmx128m", "-Dbench.token=" + newToken(), "-Dbench.api-url=" + apiUrl, "-Dbench.storage=" + storage));
        jvmOptions.addAll(options.jvmOptions());
        List<Path> classPath = classPath(Subject.LIFECYCLE);
        classPath.addAll(Layout.libraries("postgres"));
        return Child.jvm(name, Layout.JAVA, jvmOptions, classPath, Broadcaster.class.getName());
    }

    /** The URL of the database that was named, or else of a throwaway server, if PostgreSQL is installed. */
    static Optional<String> postgres(Options options) throws IOException, InterruptedException {
        return options.jdbcUrl().isPresent() ? options.jdbcUrl() : ThrowawayPostgres.start(freePort());
    }

    /** A new account each time, or a database that is used again would drop the updates as redeliveries. */
    private static String newToken() {
        return System.currentTimeMillis() / 1000 + ":benchmark";
    }

    private static List<Path> classPath(Subject subject) throws IOException {
        var classPath = new ArrayList<>(List.of(Layout.classes()));
        classPath.addAll(Layout.libraries(subject.libraries));
        return classPath;
    }

    private static List<String> lifecycleSettings(String token, String apiUrl, Path storage, int port) {
        return List.of(
                "-Dlifecycle.telegram.token=" + token,
                "-Dlifecycle.telegram.api-url=" + apiUrl,
                "-Dlifecycle.telegram.rate-limit.enabled=false",
                "-Dlifecycle.storage.directory=" + storage,
                "-Dserver.address=" + BotApiServer.HOST,
                "-Dserver.port=" + port);
    }

    private static List<String> lifecycleOptions(String name, Setup setup, String token, String apiUrl, Options options)
            throws IOException, InterruptedException, Unavailable {
        Path storage = Layout.output(name);
        FileSystemUtils.deleteRecursively(storage);
        int port = setup == Setup.WEBHOOK ? freePort() : 0;
        var settings = new ArrayList<>(lifecycleSettings(token, apiUrl, storage, port));
        if (setup == Setup.WEBHOOK) {
            settings.add("-Dlifecycle.telegram.webhook.url=http://%s:%d/telegram".formatted(BotApiServer.HOST, port));
        } else if (setup == Setup.POSTGRES) {
            Optional<String> url = postgres(options);
            settings.add("-Dspring.datasource.url="
                    + url.orElseThrow(() -> new Unavailable("install PostgreSQL, or name a database with --jdbc-url")));
        }
        return settings;
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
