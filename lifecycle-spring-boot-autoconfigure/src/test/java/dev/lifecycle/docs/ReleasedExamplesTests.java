package dev.lifecycle.docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/**
 * A program that follows a released manual must keep working. The build compiles and runs that manual's examples, and this
 * test holds that nobody has adapted them to a change of the API.
 */
class ReleasedExamplesTests {

    @ParameterizedTest(name = "{1}")
    @CsvFileSource(resources = "/released-examples.sha256", delimiterString = "  ")
    void isUnchanged(String checksum, String path) throws IOException, NoSuchAlgorithmException {
        String source = Files.readString(Path.of("..", path)).replace("\r\n", "\n");
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));

        assertThat(HexFormat.of().formatHex(digest))
                .as("%s is a released example. Restore it, and put a new example in a new file", path)
                .isEqualTo(checksum);
    }
}
