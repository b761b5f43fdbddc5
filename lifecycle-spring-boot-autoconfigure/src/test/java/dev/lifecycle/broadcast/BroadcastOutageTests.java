package dev.lifecycle.broadcast;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.handler.UpdateContext;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.Hooks;
import dev.lifecycle.storage.Storages;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A broadcast whose PostgreSQL goes away, with pacing on. */
class BroadcastOutageTests {

    @AutoClose
    final FakeTelegram telegram = FakeTelegram.start();

    private final AdjustableClock clock = new AdjustableClock();
    private final String place = Postgres.shared().newDatabase();

    @AutoClose
    final LifecycleBus bus = LifecycleBus.builder().clock(clock).build();

    @Test
    void itGoesOnAfterAnOutageOfTheStorageAndNothingRepeats() throws SQLException {
        var options = new BotOptions()
                .adapter(new TelegramAdapter(ClientOptions.of(telegram.token()).apiUrl(telegram.apiUrl())))
                .storage(Storages.postgres(Postgres.dataSource(place)))
                .bus(bus);
        try (Bot bot =
                Bot.create(options).addPlugins(Plugin.named("echo").onCommand("echo", UpdateContext::argumentText))) {
            bot.start();
            Broadcasts broadcasts = bot.broadcasts();
            broadcasts.start("sale", LongStream.rangeClosed(1, 200), Reply.text("news"));
            Waits.until(() -> telegram.sent().size() >= 40);
            List<String> hooks = new CopyOnWriteArrayList<>();
            bus.on(Hooks.STORAGE_UNREACHABLE, outage -> {
                hooks.add(outage.backend());
            });

            try (Connection own = DriverManager.getConnection(place);
                    Connection other =
                            DriverManager.getConnection(Postgres.shared().newDatabase());
                    Statement inside = own.createStatement();
                    Statement outside = other.createStatement()) {
                outside.execute("ALTER DATABASE " + own.getCatalog() + " ALLOW_CONNECTIONS false");
                inside.execute(
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()");
                advanceUntil(() -> !hooks.isEmpty());
                assertThat(telegram.sent()).hasSizeLessThan(200);
                outside.execute("ALTER DATABASE " + own.getCatalog() + " ALLOW_CONNECTIONS true");
            }
            clock.advance(Duration.ofMinutes(1));
            advanceUntil(() -> telegram.sent().size() >= 200);

            advanceUntil(() -> broadcasts.status("sale").orElseThrow().sent() == 200);
            assertThat(telegram.sent()).extracting(ApiCall::chatId).hasSize(200).doesNotHaveDuplicates();
        }
    }

    private void advanceUntil(Callable<Boolean> condition) {
        Waits.until(() -> {
            clock.advance(Duration.ofMillis(100));
            return condition.call();
        });
    }
}
