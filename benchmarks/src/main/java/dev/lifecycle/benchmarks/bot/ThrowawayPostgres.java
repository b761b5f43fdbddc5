package dev.lifecycle.benchmarks.bot;

import dev.lifecycle.benchmarks.harness.Child;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** A PostgreSQL server on loopback until this JVM ends. Unlike the tests' server, it syncs every commit. */
public final class ThrowawayPostgres {

    /** PostgreSQL refuses to run as root. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private ThrowawayPostgres() {}

    /** Gives the JDBC URL, or nothing if PostgreSQL is not installed. */
    public static Optional<String> start(int port) throws IOException, InterruptedException {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        Optional<Path> programs = Stream.concat(
                        Stream.ofNullable(versions).flatMap(Stream::of).map(version -> version + "/bin"),
                        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)))
                .map(Path::of)
                .filter(directory -> Files.isExecutable(directory.resolve("initdb")))
                .findFirst();
        if (programs.isEmpty()) {
            return Optional.empty();
        }
        Path data = Files.createTempDirectory("lifecycle-benchmark");
        if (ROOT) {
            Files.setOwner(
                    data, data.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
        }
        Path control = programs.get().resolve("pg_ctl");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(control, data)));
        run(command(control, data, "initdb", "-o", "-U bench -A trust -E UTF8 --no-locale --no-sync"));
        String settings = "-p %d -h %s -k ''".formatted(port, BotApiServer.HOST);
        run(command(control, data, "start", "-w", "-l", data.resolve("log").toString(), "-o", settings));
        return Optional.of("jdbc:postgresql://%s:%d/postgres?user=bench".formatted(BotApiServer.HOST, port));
    }

    private static void run(List<String> command) throws IOException, InterruptedException {
        try (var child = new Child("pg_ctl", command)) {
            child.output();
        }
    }

    private static void remove(Path control, Path data) {
        try {
            new ProcessBuilder(command(control, data, "stop", "-w", "-m", "immediate"))
                    .start()
                    .onExit()
                    .join();
            FileSystemUtils.deleteRecursively(data);
        } catch (IOException failure) {
            System.err.println("Could not remove the PostgreSQL server in " + data + ": " + failure);
        }
    }

    private static List<String> command(Path control, Path data, String... arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.addAll(List.of(control.toString(), "-D", data.toString()));
        command.addAll(List.of(arguments));
        return command;
    }
}
