package dev.lifecycle.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Assumptions;
import org.postgresql.ds.PGSimpleDataSource;

/** A throwaway PostgreSQL server on loopback, run from the installed programs. */
public final class Postgres implements AutoCloseable {

    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));
    private static final AtomicInteger DATABASES = new AtomicInteger();
    private static Postgres shared;

    private final Path programs;
    private final Path home;
    private final int port = Ports.unused();
    private boolean running;

    private Postgres(Path programs) throws IOException {
        this.programs = programs;
        this.home = Files.createTempDirectory("lifecycle-postgres");
        if (ROOT) {
            // PostgreSQL refuses to run as root.
            Files.setOwner(
                    home, home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
            Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));
        }

        run("initdb", "-D", "data", "-U", "test", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        start();
    }

    /** A server of the caller's own, to stop and start. Skips the test where there is no PostgreSQL, except in CI. */
    public static Postgres launch() {
        try {
            Optional<Path> programs = findPrograms();
            String missing = "PostgreSQL is not installed (on Debian: apt-get install postgresql)";
            if (System.getenv("CI") != null) {
                assertThat(programs).as(missing).isPresent();
            } else if (programs.isEmpty()) {
                System.err.println("Skipped: " + missing);
                Assumptions.abort(missing);
            }
            return new Postgres(programs.orElseThrow());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** One server for all tests of this JVM that leave it running. */
    public static synchronized Postgres shared() {
        if (shared == null) {
            shared = launch();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Creates an empty database and gives its JDBC URL, user included. */
    public String newDatabase() {
        return newDatabase("UTF8");
    }

    /** As {@link #newDatabase()}, with that server encoding. */
    public String newDatabase(String encoding) {
        String name = "test" + DATABASES.incrementAndGet();
        try (Connection connection = dataSource(url("postgres")).getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + name + " TEMPLATE template0 ENCODING '" + encoding + "'");
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        return url(name);
    }

    public static DataSource dataSource(String url) {
        var dataSource = new PGSimpleDataSource();
        dataSource.setUrl(url);
        return dataSource;
    }

    public void start() {
        String options = "-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off";
        run("pg_ctl", "-D", "data", "-l", "server.log", "-o", options, "-w", "start");
        running = true;
    }

    public void stop() {
        run("pg_ctl", "-D", "data", "-m", "fast", "-w", "stop");
        running = false;
    }

    @Override
    public void close() {
        if (running) {
            stop();
        }
        try (Stream<Path> files = Files.walk(home)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=test";
    }

    private static Optional<Path> findPrograms() throws IOException {
        List<Path> places = new ArrayList<>();
        Path debian = Path.of("/usr/lib/postgresql");
        if (Files.isDirectory(debian)) {
            try (Stream<Path> versions = Files.list(debian)) {
                versions.forEach(version -> places.add(version.resolve("bin")));
            }
        }
        Stream.of(System.getenv("PATH").split(java.io.File.pathSeparator))
                .map(Path::of)
                .forEach(places::add);
        return places.stream()
                .filter(place -> Files.isExecutable(place.resolve("initdb")))
                .findFirst();
    }

    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        try {
            Process process = new ProcessBuilder(command)
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.onExit().join().exitValue()).as(output).isZero();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
