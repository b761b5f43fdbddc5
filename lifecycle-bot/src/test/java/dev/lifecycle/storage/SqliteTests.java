package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.bot.store.ValueStore;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteTests {

    @TempDir
    Path temporary;

    private static void lockAndClose(Path directory) {
        try (Storage storage = Storages.sqlite(directory);
                QueueStore inbox = storage.inbox("test:1")) {
            assertThat(inbox.tryLock()).isTrue();
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyTheOwnerCanReadItsFilesWhateverTheDirectoryIsCalled() throws IOException {
        Path directory = temporary.resolve("my bot?x=1 #%20");
        try (Storage storage = Storages.sqlite(directory);
                QueueStore inbox = storage.inbox("test:1")) {
            assertThat(directory).doesNotExist();
            inbox.tryLock();
            try (Stream<Path> files = Files.walk(directory)) {
                assertThat(files)
                        .hasSize(5)
                        .allSatisfy(
                                file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                                        .endsWith("------"));
            }
        }
    }

    @Test
    void queuesWhoseNamesLookAlikeInAFileNameHaveALockEach() {
        List<String> names = List.of("заказы", "оплата", "a.b", "a-b", "A-B", "long".repeat(100));
        try (Storage storage = Storages.sqlite(temporary)) {
            List<QueueStore> queues =
                    names.stream().map(storage.queues()::queue).toList();
            try {
                assertThat(queues).allMatch(QueueStore::tryLock);
            } finally {
                queues.forEach(QueueStore::close);
            }
        }
    }

    @Test
    void accountsWhoseIdsLookAlikeInAFileNameHaveALockEach() {
        List<String> names = List.of("mail:a.b", "mail:a-b", "mail-a:b", "mail:Я", "mail:Ю", "mail:" + "x".repeat(300));
        try (Storage storage = Storages.sqlite(temporary);
                Storage other = Storages.sqlite(temporary)) {
            List<QueueStore> inboxes = names.stream().map(storage::inbox).toList();
            try (QueueStore first = other.inbox(names.get(0));
                    QueueStore second = other.inbox(names.get(1))) {
                assertThat(inboxes).allMatch(QueueStore::tryLock);
                inboxes.get(0).close();

                assertThat(first.tryLock()).isTrue();
                assertThat(second.tryLock()).isFalse();
            } finally {
                inboxes.forEach(QueueStore::close);
            }
        }
    }

    @Test
    void aProcessOfFormatOneAndThisOneExcludeEachOther() throws Exception {
        Path file = temporary.resolve("telegram-1.lock");
        try (Storage storage = Storages.sqlite(temporary);
                QueueStore inbox = storage.inbox("telegram:1")) {
            try (var old = new WholeFileLock(file)) {
                assertThat(old.isHeld()).isTrue();
                assertThat(inbox.tryLock()).isFalse();
            }
            assertThat(inbox.tryLock()).isTrue();
            // Closing a lock in the same file must not drop this one.
            try (QueueStore alike = storage.inbox("telegram.1")) {
                assertThat(alike.tryLock()).isTrue();
            }
            try (var old = new WholeFileLock(file)) {
                assertThat(old.isHeld()).isFalse();
            }
        }
    }

    @Test
    void aFinishedUpdatesContentLeavesTheFileAndItsLogWhileTheBotRuns() throws IOException {
        try (Storage storage = Storages.sqlite(temporary);
                QueueStore inbox = storage.inbox("test:1")) {
            inbox.tryLock();
            QueueChanges arrival = QueueChanges.none();
            arrival.arrived()
                    .add(new StoredEntry(0, "1", "a", "my secret words".getBytes(StandardCharsets.UTF_8), 0, 1));
            StoredEntry entry = inbox.write(arrival).get(0);
            storage.values("test:1").get("shop", "opens the second connection");
            assertThat(contentOf("lifecycle.db-wal")).contains("secret words");

            inbox.write(Changes.finish(entry));
            inbox.prune(Instant.now());

            assertThat(contentOf("lifecycle.db") + contentOf("lifecycle.db-wal"))
                    .contains("lifecycle_inbox")
                    .doesNotContain("secret words");
        }
    }

    private String contentOf(String file) throws IOException {
        return Files.readString(temporary.resolve(file), StandardCharsets.ISO_8859_1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"directory", "lifecycle.db", "lifecycle.db-wal", "test-1.lock", "replaced"})
    @DisabledOnOs(OS.WINDOWS)
    void whatIsConfirmedAfterAFileWasDeletedOrReplacedIsThereAtTheNextStart(String victim) throws IOException {
        Path directory = temporary.resolve("storage");
        try (Storage storage = Storages.sqlite(directory);
                QueueStore inbox = storage.inbox("test:1")) {
            inbox.tryLock();
            long before = inbox.write(Changes.arrival("before")).get(0).position();
            storage.values("test:1").get("shop", "opens the second connection");
            tamper(directory, victim);

            assertThatThrownBy(() -> inbox.write(Changes.arrival("refused")))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("deleted or replaced");

            assertThat(inbox.tryLock()).isTrue();
            assertThat(inbox.write(Changes.arrival("after")).get(0).position()).isGreaterThan(before);
            storage.values("test:1").set("shop", "key", "kept");
            assertThat(storage.values("test:1").get("shop", "key")).isEqualTo("kept");
        }

        try (Storage storage = Storages.sqlite(directory);
                QueueStore inbox = storage.inbox("test:1")) {
            inbox.tryLock();
            assertThat(inbox.read(0, 10)).extracting(StoredEntry::id).endsWith("after");
            assertThat(storage.values("test:1").get("shop", "key")).isEqualTo("kept");
        }
    }

    private void tamper(Path directory, String victim) throws IOException {
        Path file = directory.resolve("lifecycle.db");
        switch (victim) {
            case "directory" -> Files.move(directory, temporary.resolve("elsewhere"));
            case "replaced" -> {
                Path copy = temporary.resolve("copy");
                Jdbc.execute("jdbc:sqlite:" + file, "VACUUM INTO '" + copy + "'");
                Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
            }
            default -> Files.delete(directory.resolve(victim));
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aValueIsNotConfirmedIntoADeletedFile() throws IOException {
        try (Storage storage = Storages.sqlite(temporary)) {
            ValueStore values = storage.values("test:1");
            values.set("shop", "key", "old");
            Files.delete(temporary.resolve("lifecycle.db"));

            assertThatThrownBy(() -> values.set("shop", "key", "lost")).isInstanceOf(StorageException.class);
            values.set("shop", "key", "new");
            assertThat(values.get("shop", "key")).isEqualTo("new");
        }
    }

    @Test
    void aDriverThatCannotUnpackItsLibraryIsRefusedWithTheFix() throws Exception {
        Path unusable = Files.createFile(temporary.resolve("not a directory"));
        Process process = LockOnce.start(temporary, unusable);

        assertThat(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("SetupException: The SQLite driver cannot load", unusable.toString(), "-Dorg.sqlite.tmpdir");
        assertThat(process.waitFor()).isNotZero();
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void theFileMayBeASymbolicLink(@TempDir Path volume) throws IOException {
        Path target = Files.createFile(volume.resolve("bot.db"));
        Files.createSymbolicLink(temporary.resolve("lifecycle.db"), target);

        lockAndClose(temporary);

        assertThat(target).isNotEmptyFile();
    }

    @Test
    void aNewerSchemaIsRefusedUntouched() throws IOException {
        Path file = temporary.resolve("lifecycle.db");
        Jdbc.execute("jdbc:sqlite:" + file, "CREATE TABLE lifecycle_schema AS SELECT 99 AS version");
        byte[] before = Files.readAllBytes(file);

        assertThatThrownBy(() -> lockAndClose(temporary))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("version 99");
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void anUnusableDirectoryOrFileIsNamedWithTheFix() throws IOException {
        Path file = Files.writeString(
                temporary.resolve("lifecycle.db"), "This is some other program's file, and long enough.");

        assertThatThrownBy(() -> lockAndClose(file.resolve("below")))
                .hasMessageContainingAll("cannot write", "lifecycle.storage.directory");
        assertThatThrownBy(() -> lockAndClose(temporary)).hasMessageContaining("is not an SQLite database");
    }
}
