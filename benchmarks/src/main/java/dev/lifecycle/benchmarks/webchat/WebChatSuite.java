package dev.lifecycle.benchmarks.webchat;

import dev.lifecycle.benchmarks.harness.Child;
import dev.lifecycle.benchmarks.harness.Layout;
import dev.lifecycle.benchmarks.harness.Options;
import dev.lifecycle.benchmarks.harness.Table;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.springframework.util.FileSystemUtils;

/** The echo bot behind the chat page, in a small heap: what an update costs, and what open pages cost. */
public final class WebChatSuite {

    private static final int PAGES = 5000;
    private static final int TALKERS = 50;
    private static final int TEXTS_PER_ROUND = 40;
    private static final int IDLE_SECONDS = 20;
    private static final String NETTY =
            "org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration";

    private WebChatSuite() {}

    /** Prints one row for each web stack. */
    public static void run(Options options) throws Exception {
        int texts = TEXTS_PER_ROUND * options.rounds();
        var table = new Table(
                "The web chat",
                "The echo bot on SQLite in a heap of 256 MB, with the rate limits raised. First %d pages each send %d texts, after %d s of warm-up, and wait for each answer. Then %d visible pages are open for %d s, and each gets one answer."
                        .formatted(TALKERS, texts, options.warmUp().toSeconds(), PAGES, IDLE_SECONDS),
                "Stack",
                "CPU per update, µs",
                "CPU of the idle pages, % of a core",
                "Live heap with them, MB");
        measure("WebFlux on Netty", "reactive", false, options, table);
        measure("WebFlux on Tomcat", "reactive", true, options, table);
        measure("MVC on Tomcat", "servlet", true, options, table);
        table.print();
    }

    private static void measure(String stack, String type, boolean tomcat, Options options, Table table)
            throws Exception {
        int texts = TEXTS_PER_ROUND * options.rounds();
        List<Path> classPath = new ArrayList<>(List.of(Layout.classes()));
        for (String set : tomcat ? List.of("lifecycle", "webchat", "mvc") : List.of("lifecycle", "webchat")) {
            classPath.addAll(Layout.libraries(set));
        }
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path storage = Files.createTempDirectory("webchat");
        List<String> jvm = new ArrayList<>(List.of(
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Dspring.main.web-application-type=" + type,
                "-Dspring.autoconfigure.exclude=" + (tomcat ? NETTY : ""),
                "-Dserver.address=127.0.0.1",
                "-Dserver.port=" + port,
                "-Dlifecycle.storage.directory=" + storage,
                "-Dlifecycle.webchat.enabled=true",
                "-Dlifecycle.webchat.visitor-rate=1000000",
                "-Dlifecycle.webchat.overall-rate=100000000"));
        jvm.addAll(options.jvmOptions());
        String name = "webchat-" + type + (tomcat ? "-tomcat" : "-netty");
        String main = "dev.lifecycle.benchmarks.bot.subject.LifecycleEcho";
        try (Child bot = Child.jvm(name, Layout.JAVA, jvm, classPath, main);
                var pages = new PageLoad("http://127.0.0.1:" + port)) {
            pages.open(TALKERS);
            long began = System.nanoTime();
            do {
                pages.talk(TEXTS_PER_ROUND);
            } while (System.nanoTime() - began < options.warmUp().toNanos());
            Duration before = bot.cpu();
            pages.talk(texts);
            long perUpdate = bot.cpu().minus(before).toNanos() / 1000 / TALKERS / texts;

            pages.open(PAGES - TALKERS);
            before = bot.cpu();
            TimeUnit.SECONDS.sleep(IDLE_SECONDS);
            long idle = bot.cpu().minus(before).toMillis() / (10 * IDLE_SECONDS);
            long live = bot.liveBytes(name + "-heap") >> 20;
            pages.talk(1);
            table.row(stack, Long.toString(perUpdate), Long.toString(idle), Long.toString(live));
        } finally {
            FileSystemUtils.deleteRecursively(storage);
        }
    }
}
