package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Move;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Scene;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.store.PartitionedStore;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.database.DatabaseOptions;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.TestAdapter;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens what a bot wrote in schema version 1, and tables that a migration tool made. */
class MigrationTests {

    private static final long DUMPED_AT_MILLIS = 1_798_914_350_000L;
    private static final String VERSION = "SELECT max(version) FROM lifecycle_schema";
    private static final String SCRIPTS = "/dev/lifecycle/database/postgresql/";

    @TempDir
    Path directory;

    record Order(String item) {}

    /** Loads a dump as if it had just been written, so that nothing in it has expired. */
    private static String load(String url, String dump) {
        Jdbc.execute(url, Jdbc.resource(dump));
        Jdbc.execute(url, """
                UPDATE lifecycle_seen SET seen_at = seen_at + (%1$d);
                UPDATE lifecycle_failed SET failed_at = failed_at + (%1$d);
                UPDATE lifecycle_session SET expires_at = expires_at + (%1$d)
                """.formatted(System.currentTimeMillis() - DUMPED_AT_MILLIS));
        return url;
    }

    private String sqliteOfVersion1() {
        return load("jdbc:sqlite:" + directory.resolve("lifecycle.db") + "?journal_mode=WAL", "version-1-sqlite.sql");
    }

    private static String postgresOfVersion1() {
        return load(Postgres.shared().newDatabase("WIN1252"), "version-1-postgresql.sql");
    }

    private static Storage open(String url) {
        return Storages.postgres(Postgres.dataSource(url));
    }

    private static void lockAndClose(Storage storage) {
        try (storage;
                QueueStore inbox = storage.inbox("test:1")) {
            assertThat(inbox.tryLock()).isTrue();
        }
    }

    private static void assertABotFindsEverything(Storage storage) {
        var platform = new TestAdapter();
        Plugin plugin = Plugin.named("café")
                .onCommand("echo", UpdateContext::argumentText)
                .onCommand("slow", context -> context.argumentText() + ", repeat " + context.mayBeRepeat())
                .onCommand("fail", context -> "replayed")
                .scene(Scene.named("order", Order.class)
                        .step("count", (context, order) -> Move.exit().reply(context.text() + " x " + order.item())));
        try (Bot bot = Bot.create(new BotOptions().adapter(platform).storage(storage))) {
            bot.addPlugins(plugin).start();

            assertThat(platform.awaitTexts("4", 2)).containsExactly("first, repeat true", "second 😀");
            platform.deliver(List.of(new Event("done", "message", "1", "1", "/echo again")));
            assertThat(platform.ask("1", "/echo new")).isEqualTo("new");
            assertThat(platform.textsTo("1")).containsExactly("new");
            assertThat(platform.ask("zoë", "3")).isEqualTo("3 x crêpe €2");
            assertThat(bot.plugins().lookUp("café").join().orElseThrow().store().get("clé"))
                    .contains("kept 😀");
            assertThat(bot.failedUpdates("test", 10).join())
                    .extracting(failed -> failed.id() + ": " + failed.errorMessage())
                    .containsExactly("failed: no caffè");
            assertThat(bot.replay("test", "failed").join()).isTrue();
            assertThat(platform.awaitTexts("2", 1)).containsExactly("replayed");
        }
    }

    @Test
    void sqliteOpensWhole() {
        String url = sqliteOfVersion1();

        assertABotFindsEverything(Storages.sqlite(directory));

        assertThat(Jdbc.number(url, VERSION)).isEqualTo(2);
    }

    @Test
    void postgresOpensWhole() {
        String url = postgresOfVersion1();

        assertABotFindsEverything(open(url));

        assertThat(Jdbc.number(url, VERSION)).isEqualTo(2);
    }

    @Test
    void aClustersPartitionsOpenWhole() {
        try (Storage storage = open(postgresOfVersion1())) {
            PartitionedStore node = storage.partitioned("cluster:1");
            assertThat(node.failed(10)).extracting(FailedEntry::id).containsExactly("1a", "0a");
            assertThat(node.failedPayload("0a"))
                    .asString(StandardCharsets.UTF_8)
                    .isEqualTo("payload 0a");
            for (int number = 0; number < 2; number++) {
                try (QueueStore partition = node.partition(number)) {
                    assertThat(partition.tryLock()).isTrue();
                    assertThat(partition.write(Changes.arrival(number + "a"))).isEmpty();
                    partition.write(Changes.arrival("new"));
                    assertThat(partition.read(0, 10))
                            .extracting(StoredEntry::id)
                            .containsExactly(number + "b", "new");
                }
            }
        }
    }

    @Test
    void sqliteOpensWholeAfterTheMigratingProcessWasKilled() throws Exception {
        String url = sqliteOfVersion1();
        // The migration hangs in its last statement.
        Jdbc.execute(url, """
                CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;
                CREATE TRIGGER hang AFTER INSERT ON lifecycle_schema BEGIN SELECT max(i) FROM endless; END
                """);
        Process process = LockOnce.start(directory, directory);
        try {
            Waits.until(() -> isBeingWritten(url));
        } finally {
            process.destroyForcibly().waitFor();
        }
        assertThat(Jdbc.number(url, VERSION)).isOne();
        assertThat(Jdbc.number(url, "SELECT count(*) FROM sqlite_master WHERE name = 'lifecycle_schema_version'"))
                .isZero();
        Jdbc.execute(url, "DROP TRIGGER hang");

        assertABotFindsEverything(Storages.sqlite(directory));
    }

    private static boolean isBeingWritten(String url) {
        try {
            Jdbc.execute(url + "&busy_timeout=200", "BEGIN IMMEDIATE; ROLLBACK");
            return false;
        } catch (IllegalStateException busy) {
            return busy.getMessage().contains("SQLITE_BUSY");
        }
    }

    @Test
    void postgresOpensWholeAfterTheMigratingSessionWasKilled() {
        String url = postgresOfVersion1();
        Jdbc.execute(url, """
                CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(60); RETURN NEW; END';
                CREATE TRIGGER die AFTER INSERT ON lifecycle_schema EXECUTE FUNCTION die()
                """);
        assertThatThrownBy(() -> lockAndClose(open(url))).isInstanceOf(StorageException.class);
        assertThat(Jdbc.number(url, VERSION)).isOne();
        assertThat(Jdbc.number(url, "SELECT count(to_regclass('lifecycle_schema_version'))"))
                .isZero();
        Jdbc.execute(url, "DROP FUNCTION die CASCADE");

        assertABotFindsEverything(open(url));
    }

    @Test
    void aRunningProcessOfVersion1KeepsItsLockAndCanGoOnWriting() throws SQLException {
        String url = postgresOfVersion1();
        String key = "hashtextextended('lifecycle_inbox'::regclass::oid || ' ' || '%s', 0)";
        try (Connection old = DriverManager.getConnection(url);
                Statement statement = old.createStatement();
                Storage storage = open(url);
                QueueStore inbox = storage.inbox("test:1");
                QueueStore home = storage.partitioned("cluster:1").home();
                QueueStore taken = storage.partitioned("cluster:1").partition(0);
                QueueStore free = storage.partitioned("cluster:1").partition(1)) {
            for (String name : List.of("test:1", "cluster:1#home", "cluster:1#0")) {
                statement.execute("SELECT pg_advisory_lock(" + key.formatted(name) + ")");
            }
            statement.execute("SELECT pg_advisory_lock_shared(" + key.formatted("cluster:1") + ")");

            assertThat(List.of(inbox, home, taken)).noneMatch(QueueStore::tryLock);
            assertThat(free.tryLock()).isTrue();
            assertThat(Jdbc.number(url, VERSION)).isEqualTo(2);
            statement.execute("INSERT INTO lifecycle_inbox VALUES (4, 1099511627999, 'late', '4', 0, 1, '')");
            statement.execute("SELECT pg_advisory_unlock_all()");

            assertThat(inbox.tryLock()).isTrue();
            assertThat(inbox.read(0, 10)).extracting(StoredEntry::id).containsExactly("slow", "waiting", "late");
        }
    }

    @Test
    void aProcessThatStandsByOnSqliteMigratesWhenItTakesOver() {
        String url = sqliteOfVersion1();
        try (Storage storage = Storages.sqlite(directory);
                QueueStore next = storage.inbox("test:1")) {
            try (Storage running = Storages.sqlite(directory);
                    QueueStore holder = running.inbox("test:1")) {
                holder.tryLock();
                Jdbc.execute(url, "ALTER TABLE lifecycle_failed DROP COLUMN handler");
                Jdbc.execute(url, "ALTER TABLE lifecycle_failed DROP COLUMN seq");
                Jdbc.execute(url, "ALTER TABLE lifecycle_seen DROP COLUMN run");
                Jdbc.execute(url, "DELETE FROM lifecycle_schema WHERE version = 2");

                assertThat(next.tryLock()).isFalse();
                assertThat(Jdbc.number(url, VERSION)).isOne();
            }
            assertThat(next.tryLock()).isTrue();
            assertThat(Jdbc.number(url, VERSION)).isEqualTo(2);
        }
    }

    @Test
    void aRoleThatCannotCreateTablesIsToldEachMissingStepAndThenWorks() {
        String owner = Postgres.shared().newDatabase();
        Jdbc.execute(owner, "CREATE ROLE restricted LOGIN; CREATE SCHEMA bot; GRANT USAGE ON SCHEMA bot TO restricted");
        DataSource restricted = Postgres.dataSource(owner.replace("user=test", "user=restricted"));
        var options = new DatabaseOptions().schema("bot");
        Consumer<String> assertRefused =
                cause -> assertThatThrownBy(() -> lockAndClose(Storages.postgres(restricted, options)))
                        .isInstanceOf(SetupException.class)
                        .hasMessageContaining(cause);
        Consumer<String> migrate = file -> Jdbc.execute(owner + "&currentSchema=bot", Jdbc.resource(SCRIPTS + file));

        assertRefused.accept("lifecycle.storage.initialize-schema=never");
        options.initializeSchema(false);
        assertRefused.accept("Run V1__lifecycle_tables.sql and V2__lifecycle_format_2.sql");
        migrate.accept("V1__lifecycle_tables.sql");
        assertRefused.accept("permission denied");
        Jdbc.execute(owner, "GRANT SELECT ON ALL TABLES IN SCHEMA bot TO restricted");
        assertRefused.accept("version 1 instead of 2");
        migrate.accept("V2__lifecycle_format_2.sql");
        assertRefused.accept("lacks INSERT, UPDATE, DELETE on lifecycle_account");
        Jdbc.execute(owner, "GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA bot TO restricted");

        try (Storage storage = Storages.postgres(restricted, options)) {
            AnyText.assertKeptBy(storage);
        }
    }

    @Test
    void aMigrationToolCanRunAllFilesOnTablesThatExist() {
        String url = postgresOfVersion1();
        for (int round = 0; round < 2; round++) {
            Jdbc.execute(url, Jdbc.resource(SCRIPTS + "V1__lifecycle_tables.sql"));
            Jdbc.execute(url, Jdbc.resource(SCRIPTS + "V2__lifecycle_format_2.sql"));
        }

        assertABotFindsEverything(
                Storages.postgres(Postgres.dataSource(url), new DatabaseOptions().initializeSchema(false)));
    }
}
