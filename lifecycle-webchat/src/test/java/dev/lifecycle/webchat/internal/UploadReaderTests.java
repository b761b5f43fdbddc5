package dev.lifecycle.webchat.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.message.Media;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadReaderTests {

    @AutoClose
    private final UploadReader reader = new UploadReader();

    @Test
    void downloadsOfOneFileShareOneCopyUntilItChanges(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("report.txt"), "first");

        byte[] first = reader.read(Media.document(file)).join();
        assertThat(reader.read(Media.document(file)).join()).isSameAs(first);
        Files.writeString(file, "the second");

        assertThat(reader.read(Media.document(file)).join()).asString(UTF_8).isEqualTo("the second");
        assertThat(first).asString(UTF_8).isEqualTo("first");
    }
}
