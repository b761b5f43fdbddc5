package dev.lifecycle.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The installed Chromium and its driver. With both paths given, Selenium downloads nothing. */
public final class Chromium {

    private Chromium() {}

    /** The program on the PATH. Without it the test is skipped, unless {@code CI} is set. */
    public static File find(String program) {
        Optional<File> found = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst();
        String problem = program + " is not on the PATH";
        assumeTrue(found.isPresent() || System.getenv("CI") != null, problem);
        return found.orElseThrow(() -> new AssertionError(problem));
    }

    /** Those that keep it headless, in English, and off the network. */
    public static List<String> flags() {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
                "--disable-background-networking",
                "--disable-component-update",
                "--accept-lang=en"));
        if ("root".equals(System.getProperty("user.name"))) {
            // Chromium does not start as root otherwise.
            flags.add("--no-sandbox");
        }
        return flags;
    }
}
