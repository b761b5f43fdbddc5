package dev.lifecycle.spring.bot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.message.Messenger;
import dev.lifecycle.bot.message.SentMessage;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** The messenger in an application's transactions on PostgreSQL. */
class MessengerTransactionTests extends BotApplicationFixture {

    private Messenger messenger;
    private TransactionTemplate transactions;

    private void start(String backend) {
        var app = run(
                applicationOn(Postgres.shared().newDatabase(), Echo.class),
                "lifecycle.storage.backend=" + backend,
                "lifecycle.telegram.rate-limit.enabled=true");
        messenger = app.getBean(Messenger.class);
        transactions = app.getBean(TransactionTemplate.class);
    }

    /** Gives what lets Telegram answer the reply. */
    private AtomicBoolean sendFirstBehindASlowReply() {
        var replying = new AtomicBoolean();
        var released = new AtomicBoolean();
        telegram.intercept(call -> {
            if ("reply".equals(call.param("text"))) {
                replying.set(true);
                Waits.until(released::get);
            }
            return null;
        });
        start("datasource");
        telegram.say(1, "/echo reply");
        Waits.until(replying::get);

        messenger.send(1, "first");
        return released;
    }

    @Test
    void aTransactionFailsRatherThanOvertakeAMessageThatStaysUnstored() {
        AtomicBoolean released = sendFirstBehindASlowReply();

        assertThatThrownBy(() -> transactions.executeWithoutResult(transaction -> messenger.send(1, "second")))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("would overtake");

        released.set(true);
        messenger.send(1, "third").join();
        assertThat(telegram.textsSentTo(1)).containsExactly("reply", "first", "third");
    }

    @Test
    void aStorageInAnotherDatabaseThatIsStuckFailsNoTransaction() throws SQLException {
        start("sqlite");
        ask("/echo started");

        try (Connection file = DriverManager.getConnection(
                        "jdbc:sqlite:" + directory.resolve("lifecycle.db") + "?busy_timeout=20000");
                Statement sql = file.createStatement()) {
            sql.execute("BEGIN IMMEDIATE");
            messenger.send(1, "first");
            transactions.executeWithoutResult(transaction -> messenger.send(1, "second"));
        }

        assertThat(telegram.awaitTexts(1, 3)).containsExactly("started", "first", "second");
    }

    @Test
    void aTransactionDoesNotOvertakeAMessageThatWaitsForAReply() {
        AtomicBoolean released = sendFirstBehindASlowReply();

        transactions.executeWithoutResult(transaction -> {
            released.set(true);
            messenger.send(1, "second");
        });

        assertThat(telegram.awaitTexts(1, 3)).containsExactly("reply", "first", "second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"datasource", "sqlite"})
    void aReadOnlyTransactionSendsInOrderAndARollbackToASavepointSendsNothing(String backend) {
        start(backend);
        var readOnly = new TransactionTemplate(transactions.getTransactionManager());
        readOnly.setReadOnly(true);
        var nested = new TransactionTemplate(transactions.getTransactionManager());
        nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);

        readOnly.executeWithoutResult(transaction -> messenger.send(1, "first"));
        CompletableFuture<SentMessage> undone = transactions.execute(outer -> {
            messenger.send(1, "second");
            return nested.execute(inner -> {
                inner.setRollbackOnly();
                return messenger.send(1, "undone");
            });
        });
        messenger.send(1, "third").join();

        assertThat(telegram.textsSentTo(1)).containsExactly("first", "second", "third");
        Waits.until(undone::isCompletedExceptionally);
    }
}
