package dev.lifecycle.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.SetupException;
import dev.lifecycle.queue.spi.QueueChanges;
import dev.lifecycle.queue.spi.QueueStore;
import dev.lifecycle.queue.spi.StoredEntry;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SqliteTests {

    @TempDir
    Path temporary;

    private static void lockAndClose(Path directory) {
        try (QueueStore inbox = Storages.sqlite(directory).inbox("test:1")) {
            assertThat(inbox.tryLock()).isTrue();
        }
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void onlyTheOwnerCanReadItsFilesWhateverTheDirectoryIsCalled() throws IOException {
        Path directory = temporary.resolve("my bot?x=1 #%20");
        try (QueueStore inbox = Storages.sqlite(directory).inbox("test:1")) {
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
    void aFinishedUpdatesContentIsGoneFromTheFile() throws IOException {
        try (QueueStore inbox = Storages.sqlite(temporary).inbox("test:1")) {
            inbox.tryLock();
            var update = new StoredEntry(0, "1", "a", "my secret words".getBytes(StandardCharsets.UTF_8), 0, 1);
            long position = inbox.write(new QueueChanges(List.of(update), Map.of(), Map.of(), Map.of(), List.of()))
                    .get(0)
                    .position();
            inbox.write(new QueueChanges(List.of(), Map.of(), Map.of(), Map.of(), List.of(position)));
        }

        assertThat(Files.readString(temporary.resolve("lifecycle.db"), StandardCharsets.ISO_8859_1))
                .contains("lifecycle_inbox")
                .doesNotContain("secret words");
    }

    @Test
    void aNewerSchemaIsRefusedUntouched() throws SQLException, IOException {
        Path file = temporary.resolve("lifecycle.db");
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file)) {
            Sql.execute(connection, "CREATE TABLE lifecycle_schema AS SELECT 99 AS version");
        }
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
