package dev.lifecycle.spring.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Postgres;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs {@link OrderService} with the bus alone on its class path. */
@Tag("slow")
class EventProcessTests {

    private record Call(int key, int number, boolean mayRepeat) {}

    @TempDir
    Path directory;

    private final List<ChildJvm> children = new ArrayList<>();
    private String url;
    private JdbcTemplate jdbc;

    @BeforeAll
    static void requireSignals() {
        assumeFalse(OS.WINDOWS.isCurrentOs(), "Windows has no SIGTERM");
    }

    @AfterEach
    void killChildren() {
        children.forEach(ChildJvm::close);
    }

    @Test
    void everyCommittedEventIsHandledInOrderThroughKillsAndARestartOfTheDatabase() {
        try (Postgres server = Postgres.launch()) {
            createTables(server);
            for (int kill = 0; kill < 2; kill++) {
                ChildJvm victim = start();
                awaitMoreCalls(victim);
                victim.kill();
            }
            ChildJvm last = start();
            awaitMoreCalls(last);
            server.stop();
            last.awaitLine("write failed");
            server.start();
            awaitMoreCalls(last);

            assertAllHandledInOrder(last);
            killChildren();
        }
    }

    @Test
    void threeReplicasRunNothingTwiceThroughADeployThatAddsAHandlerAndAType() {
        createTables(Postgres.shared());
        List<ChildJvm> old = List.of(start(), start());
        ChildJvm upgraded = start("--refunds=true");

        // An old replica has the lock, and hands it over.
        upgraded.runUntil(() -> count("handled WHERE kind = 'Refunded'") > 20);
        for (ChildJvm replica : old) {
            assertThat(replica.terminate()).isEqualTo(ChildJvm.TERMINATED);
            awaitMoreCalls(upgraded);
        }
        ChildJvm successor = start("--refunds=true");
        upgraded.terminate();
        awaitMoreCalls(successor);

        assertThat(assertAllHandledInOrder(successor)).as("repeats").isZero();
    }

    @Test
    void withoutPostgresADurableHandlerStopsTheStart() {
        url = "jdbc:sqlite::memory:";
        ChildJvm child = launch();

        assertThat(child.awaitExit()).isOne();
        assertThat(String.join("\n", child.printed("")))
                .contains("APPLICATION FAILED TO START", "survives a restart", "spring.datasource.url");
        assertThat(directory).isEmptyDirectory();
    }

    private void createTables(Postgres server) {
        url = server.newDatabase();
        jdbc = new JdbcTemplate(Postgres.dataSource(url));
        jdbc.execute("CREATE TABLE committed AS SELECT generate_series(0, %d) AS key, 0 AS last, true AS open"
                .formatted(OrderService.KEYS - 1));
        jdbc.execute("CREATE TABLE handled (id SERIAL, key INT, number INT, kind TEXT, may_repeat BOOLEAN)");
    }

    private long count(String rows) {
        return jdbc.queryForObject("SELECT count(*) FROM " + rows, Long.class);
    }

    private void awaitMoreCalls(ChildJvm child) {
        long before = count("handled");
        child.runUntil(() -> count("handled") > before + 80);
    }

    /** Ends the writing, waits for the backlog, and gives the number of repeated calls. */
    private int assertAllHandledInOrder(ChildJvm child) {
        jdbc.update("UPDATE committed SET open = false");
        child.runUntil(
                () -> count("(SELECT 1 FROM lifecycle_staged UNION ALL SELECT 1 FROM lifecycle_inbox) AS stored") == 0);

        int[] reached = new int[OrderService.KEYS];
        int repeats = 0;
        for (Call call : jdbc.query(
                "SELECT key, number, may_repeat FROM handled ORDER BY id",
                (row, index) -> new Call(row.getInt(1), row.getInt(2), row.getBoolean(3)))) {
            assertThat(call.number()).as("%s", call).isBetween(1, reached[call.key()] + 1);
            if (call.number() > reached[call.key()]) {
                reached[call.key()]++;
            } else {
                assertThat(call.mayRepeat()).as("%s", call).isTrue();
                repeats++;
            }
        }
        assertThat(jdbc.queryForList("SELECT last FROM committed ORDER BY key", Integer.class))
                .isEqualTo(Arrays.stream(reached).boxed().toList());
        assertThat(count("lifecycle_failed")).isZero();
        return repeats;
    }

    private ChildJvm start(String... settings) {
        ChildJvm child = launch(settings);
        child.awaitLine("started");
        return child;
    }

    private ChildJvm launch(String... settings) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry ->
                        !entry.matches(".*(lifecycle-(bot|telegram|kafka|test|slack|webchat)\\b|kafka|actuator).*"))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> arguments = new ArrayList<>(List.of(
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                OrderService.class.getName(),
                "--spring.main.banner-mode=off",
                "--spring.main.web-application-type=none",
                "--spring.datasource.url=" + url));
        arguments.addAll(List.of(settings));
        var child = new ChildJvm(directory, arguments);
        children.add(child);
        return child;
    }
}
