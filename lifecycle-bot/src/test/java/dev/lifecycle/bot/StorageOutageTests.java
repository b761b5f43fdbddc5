package dev.lifecycle.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.handler.PluginStore;
import dev.lifecycle.database.StorageException;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.TestAdapter.Event;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class StorageOutageTests extends BotFixture {

    @AutoClose
    private final Postgres postgres = Postgres.launch();

    private final String url = postgres.newDatabase();
    private final List<String> hooks = new CopyOnWriteArrayList<>();

    private Bot startOnPostgres() {
        Bot bot = create(
                options().storage(Storages.postgres(Postgres.dataSource(url))).storageCooldown(Duration.ofMillis(300)));
        bot.bus().on("storage", (payload, name) -> hooks.add(name));
        bot.addPlugins(plugin).start();
        return bot;
    }

    @Test
    void aDatabaseThatStopsUnderLoadLosesAndRepeatsNothing() {
        Bot bot = startOnPostgres();
        var load = CompletableFuture.runAsync(() -> {
            for (int round = 0; round < 200; round++) {
                String text = "/echo " + round;
                platform.deliver(IntStream.range(0, 10)
                        .mapToObj(chat -> Event.message("" + chat, text))
                        .toList());
                if (round == 50) {
                    release.countDown();
                } else if (round == 190) {
                    Waits.until(() -> hooks.contains("storage.unreachable"));
                }
            }
        });
        Waits.until(() -> release.getCount() == 0);

        postgres.stop();
        platform.intake().accept(List.of(Event.message("probe", "wakes the inbox")));
        Waits.until(() -> hooks.contains("storage.unreachable"));
        assertThat(inbox(bot).state()).isEqualTo(QueueState.UNREACHABLE);
        assertThat(platform.intake().accept(List.of(Event.message("late", "/echo"))))
                .isCompletedExceptionally();
        postgres.start();

        load.join();
        List<String> expected =
                IntStream.range(0, 200).mapToObj(Integer::toString).toList();
        IntStream.range(0, 10)
                .forEach(chat -> assertThat(platform.awaitTexts("" + chat, 200)).isEqualTo(expected));
        assertThat(hooks).startsWith("storage.ready", "storage.unreachable").endsWith("storage.recovered");
    }

    @Test
    void aHandlerThatMeetsTheOutageInItsOwnQueryRunsAgainAndKeepsItsPlace() {
        plugin.onCommand("query", context -> {
            block(context);
            try (Connection connection = Postgres.dataSource(url).getConnection()) {
                return "valid " + connection.isValid(0) + ", repeat " + context.mayBeRepeat();
            }
        });
        Bot bot = startOnPostgres();
        platform.say("1", "/query");
        platform.say("1", "/echo behind");
        awaitSeen(1);

        postgres.stop();
        release.countDown();
        Waits.until(() -> hooks.contains("storage.unreachable"));
        postgres.start();

        assertThat(platform.awaitTexts("1", 2)).containsExactly("valid true, repeat true", "behind");
        assertThat(bot.failedUpdates("test", 10).join()).isEmpty();
    }

    @Test
    void aBotStartsWhileTheDatabaseIsDownAndConnectsByItself() {
        postgres.stop();
        Bot bot = startOnPostgres();
        PluginStore store = bot.plugins().lookUp("main").join().orElseThrow().store();
        assertThatThrownBy(() -> store.get("key")).isInstanceOf(StorageException.class);

        postgres.start();

        assertThat(platform.ask("1", "/echo up")).isEqualTo("up");
        Waits.eventually(() ->
                assertThat(hooks).startsWith("storage.unreachable").endsWith("storage.ready", "storage.recovered"));
    }
}
