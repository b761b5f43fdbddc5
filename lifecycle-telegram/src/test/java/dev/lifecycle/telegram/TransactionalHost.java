package dev.lifecycle.telegram;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.internal.Inbox;
import dev.lifecycle.bot.internal.runtime.BotHost;
import dev.lifecycle.bot.internal.runtime.DefaultBot;
import dev.lifecycle.bus.LifecycleBus;
import dev.lifecycle.hooks.internal.CoreHooks;
import dev.lifecycle.queue.spi.CallerTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;

/** Gives a bot transactions as Spring does. Without a data source they are on another database than the storage's. */
final class TransactionalHost implements BotHost {

    private record Open(Connection connection, List<CompletableFuture<Boolean>> fates) {}

    private record Part(Connection connection, CompletableFuture<Boolean> fate) implements CallerTransaction {
        @Override
        public Connection connectionTo(DataSource dataSource) {
            return connection;
        }
    }

    private final ThreadLocal<Open> current = new ThreadLocal<>();
    private final LifecycleBus bus;
    private final DataSource dataSource;

    TransactionalHost(LifecycleBus bus, DataSource dataSource) {
        this.bus = bus;
        this.dataSource = dataSource;
    }

    Bot create(BotOptions options) {
        return DefaultBot.create(options, this, Inbox::new);
    }

    void inTransaction(boolean commit, Runnable work) {
        List<CompletableFuture<Boolean>> fates = new ArrayList<>();
        boolean committed = false;
        // Closing the connection rolls back what is not committed.
        try (Connection connection = dataSource == null ? null : dataSource.getConnection()) {
            if (connection != null) {
                connection.setAutoCommit(false);
            }
            current.set(new Open(connection, fates));
            work.run();
            if (connection != null && commit) {
                connection.commit();
            }
            committed = commit;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        } finally {
            current.remove();
            for (CompletableFuture<Boolean> fate : fates) {
                fate.complete(committed);
            }
        }
    }

    @Override
    public CallerTransaction transaction() {
        Open open = current.get();
        if (open == null) {
            return null;
        }
        var part = new Part(open.connection(), new CompletableFuture<>());
        open.fates().add(part.fate());
        return part;
    }

    @Override
    public CoreHooks coreHooks() {
        return new CoreHooks(bus);
    }

    @Override
    public void restoreHandlers(String plugin) {}
}
