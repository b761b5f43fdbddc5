package dev.lifecycle.spring.process;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.ChildJvm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link ChildApplication} against a fake Telegram. Its processes share a directory, and so an SQLite file. */
@Tag("slow")
abstract class ProcessFixture {

    static final String UNPACED = "--lifecycle.telegram.rate-limit.enabled=false";
    static final String WEB = "--spring.main.web-application-type=servlet";

    @TempDir
    Path directory;

    @AutoClose
    final FakeTelegram telegram = FakeTelegram.start();

    private final List<ChildJvm> children = new ArrayList<>();

    @BeforeAll
    static void requireSignals() {
        assumeFalse(OS.WINDOWS.isCurrentOs(), "Windows has no SIGTERM");
    }

    static String dataSource(String url) {
        return "--spring.datasource.url=" + url;
    }

    /** Returns when the application has started. */
    ChildJvm start(String... settings) {
        ChildJvm child = launch(settings);
        child.awaitLine("started ");
        return child;
    }

    /** Returns at once. Settings that begin with {@code --} are Spring's, the others the JVM's. */
    ChildJvm launch(String... settings) {
        List<String> arguments = new ArrayList<>(List.of(
                "-Xmx128m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + directory,
                "-Dlifecycle.telegram.token=" + telegram.token(),
                "-Dlifecycle.telegram.api-url=" + telegram.apiUrl(),
                "-Dlogging.level.dev.lifecycle=info",
                "-Dspring.main.banner-mode=off",
                "-Dspring.main.web-application-type=none",
                "-Dserver.address=127.0.0.1",
                "-Dserver.port=0"));
        if (Stream.of(settings).noneMatch(setting -> setting.startsWith(dataSource("")))) {
            arguments.add(
                    "-Dspring.autoconfigure.exclude=org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration");
        }
        Stream.of(settings).filter(setting -> !setting.startsWith("--")).forEach(arguments::add);
        arguments.addAll(List.of("-cp", System.getProperty("java.class.path"), ChildApplication.class.getName()));
        Stream.of(settings).filter(setting -> setting.startsWith("--")).forEach(arguments::add);
        var child = new ChildJvm(directory, arguments);
        children.add(child);
        return child;
    }

    /** Says the text, and gives the chat's next reply. */
    String ask(ChildJvm child, long chat, String text) {
        int before = telegram.textsSentTo(chat).size();
        telegram.say(chat, text);
        child.runUntil(() -> telegram.textsSentTo(chat).size() > before);
        return telegram.textsSentTo(chat).get(before);
    }

    @AfterEach
    void killChildren() {
        children.forEach(ChildJvm::close);
    }
}
