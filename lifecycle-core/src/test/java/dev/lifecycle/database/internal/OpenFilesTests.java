package dev.lifecycle.database.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class OpenFilesTests {

    @TempDir
    Path directory;

    private Path watch(OpenFiles files) throws IOException {
        Path file = Files.createFile(directory.resolve("file"));
        Files.setLastModifiedTime(directory, FileTime.fromMillis(0));
        files.add(SqliteFiles.Identity.of(file));
        assertThat(files.findDisplaced()).isNull();
        assertThat(files.findDisplaced()).isNull();
        return file;
    }

    @Test
    void noticesAReplacementInADirectoryThatHasLongBeenQuiet() throws IOException {
        var files = new OpenFiles(Duration.ZERO);
        Path file = watch(files);

        Files.move(Files.createFile(directory.resolve("other")), file, StandardCopyOption.REPLACE_EXISTING);

        assertThat(files.findDisplaced()).isEqualTo(file);
    }

    @Test
    void noticesADeletionThatACoarseModificationTimeHides() throws IOException {
        var files = new OpenFiles(Duration.ofHours(1));
        Path file = watch(files);

        Files.delete(file);
        Files.setLastModifiedTime(directory, FileTime.fromMillis(0));

        assertThat(files.findDisplaced()).isEqualTo(file);
    }
}
