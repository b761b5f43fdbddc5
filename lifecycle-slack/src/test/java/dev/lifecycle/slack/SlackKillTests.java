package dev.lifecycle.slack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.Trigger;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.test.ChatUser;
import dev.lifecycle.test.FakeSlack;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Waits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SlackKillTests {

    private static final int CHATS = 4;
    private static final int MESSAGES = 240;

    /** Prints what it handles. The handlers are slower than the socket, so a kill finds updates that are only stored. */
    public static final class Child {

        public static void main(String[] arguments) throws Exception {
            var options = SlackOptions.of(arguments[0], arguments[1])
                    .appToken(arguments[2])
                    .apiUrl(arguments[3]);
            Bot.create(new BotOptions().adapter(new SlackAdapter(options)).storage(Storages.sqlite(Path.of("data"))))
                    .addPlugins(Plugin.named("printer").on(Trigger.message(), context -> {
                        Thread.sleep(20);
                        System.out.println("handled " + context.text());
                        return null;
                    }))
                    .start();
            new CountDownLatch(1).await();
        }
    }

    @Test
    void killsLoseNothingAndEachChatKeepsItsOrder(@TempDir Path directory) {
        List<String> handled = new ArrayList<>();
        try (FakeSlack slack = FakeSlack.start()) {
            List<String> command = List.of(
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Child.class.getName(),
                    slack.appId(),
                    slack.token(),
                    slack.appToken(),
                    slack.apiUrl());
            try (var child = new ChildJvm(directory, command)) {
                send(slack, 0, MESSAGES / 2);
                child.runUntil(slack::isIdle);
                child.kill();
                handled.addAll(child.printed("handled "));
            }
            Waits.until(() -> slack.openSockets() == 0);
            try (var child = new ChildJvm(directory, command)) {
                child.runUntil(() -> slack.openSockets() == 1);
                send(slack, MESSAGES / 2, MESSAGES);
                child.kill();
                handled.addAll(child.printed("handled "));
            }
            try (var child = new ChildJvm(directory, command)) {
                child.runUntil(() -> slack.isIdle()
                        && Stream.concat(handled.stream(), child.printed("handled ").stream())
                                        .distinct()
                                        .count()
                                == MESSAGES);
                handled.addAll(child.printed("handled "));
            }
        }

        assertThat(handled.stream()
                        .distinct()
                        .map(Integer::valueOf)
                        .collect(Collectors.groupingBy(number -> number % CHATS))
                        .values())
                .hasSize(CHATS)
                .allSatisfy(chat -> assertThat(chat).hasSize(MESSAGES / CHATS).isSorted());
    }

    private static void send(FakeSlack slack, int from, int to) {
        for (int number = from; number < to; number++) {
            long user = 1 + number % CHATS;
            slack.send(new ChatUser(user, "User", null, user), Integer.toString(number));
        }
    }
}
