package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.TestAdapter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExitTests {

    static final class Application {
        public static void main(String[] arguments) {
            Plugin plugin = Plugin.named("main")
                    .onLoad(context -> System.out.println("loaded"))
                    .onClose(() -> {
                        // A flush that takes a moment.
                        Thread.sleep(200);
                        System.out.println("closed");
                    });
            try (Bot bot =
                    Bot.create(new BotOptions().adapter(new TestAdapter()).storage(Storages.memory()))) {
                bot.addPlugins(plugin).run();
            }
        }
    }

    @Test
    void theJvmWaitsForOnCloseAfterSigterm(@TempDir Path directory) {
        List<String> command = List.of("-cp", System.getProperty("java.class.path"), Application.class.getName());
        try (var process = new ChildJvm(directory, command)) {
            process.awaitLine("loaded");

            assertThat(process.terminate()).isEqualTo(ChildJvm.TERMINATED);

            assertThat(process.printed("closed")).hasSize(1);
        }
    }
}
