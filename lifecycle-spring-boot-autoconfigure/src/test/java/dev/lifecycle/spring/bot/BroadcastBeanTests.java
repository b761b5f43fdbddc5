package dev.lifecycle.spring.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.broadcast.Broadcasts;
import dev.lifecycle.examples.Newsletter;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

/** The manual's broadcasts, in an application with PostgreSQL. */
class BroadcastBeanTests extends BotApplicationFixture {

    private static final String SALE = "spring-sale-2027";

    private ConfigurableApplicationContext shop(String backend) {
        var app = run(
                applicationOn(Postgres.shared().newDatabase(), Newsletter.class, Echo.class),
                "lifecycle.storage.backend=" + backend,
                "lifecycle.telegram.rate-limit.enabled=true");
        app.getBean(JdbcClient.class)
                .sql("CREATE TABLE customer AS SELECT generate_series(1, 3)::text AS chat")
                .update();
        return app;
    }

    @ParameterizedTest
    @ValueSource(strings = {"datasource", "sqlite"})
    void itBeginsWithTheCommitAndNeverAfterARollback(String backend) {
        var app = shop(backend);
        Broadcasts broadcasts = app.getBean(Broadcasts.class);

        app.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            app.getBean(JdbcClient.class)
                    .sql("INSERT INTO customer VALUES ('4')")
                    .update();
            app.getBean(Newsletter.class).announceSale();
            transaction.setRollbackOnly();
        });
        assertThat(broadcasts.status(SALE)).isEmpty();
        app.getBean(Newsletter.class).announceSale();

        assertThat(broadcasts.status(SALE)).isPresent();
        Waits.until(() -> broadcasts.status(SALE).orElseThrow().remaining() == 0);
        assertThat(telegram.sent()).extracting(ApiCall::chatId).containsExactlyInAnyOrder(1L, 2L, 3L);
    }

    @Test
    void aProcessThatEndsWithTheCommitLeavesItToTheNext() {
        var first = shop("datasource");
        first.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            first.getBean(Newsletter.class).announceSale();
            first.getBean(Bot.class).close();
        });
        assertThat(telegram.sent()).isEmpty();

        run(applicationOn(first.getEnvironment().getProperty("spring.datasource.url"), Echo.class));

        Waits.eventually(
                () -> assertThat(telegram.sent()).extracting(ApiCall::chatId).containsExactlyInAnyOrder(1L, 2L, 3L));
    }

    @Test
    void eachCustomerIsGreetedByNameWithOneUpload() throws Exception {
        var customers = Stream.of(new Newsletter.Customer("1", "Ada"), new Newsletter.Customer("2", "Bo"));

        shop("datasource")
                .getBean(Newsletter.class)
                .greet(customers, Files.writeString(directory.resolve("card.png"), "card"));

        Waits.until(() -> telegram.sent().size() == 2);
        assertThat(telegram.sent())
                .extracting(call -> call.param("caption"))
                .containsExactly("Happy new year, Ada!", "Happy new year, Bo!");
        assertThat(telegram.sent()).extracting(call -> call.files().size()).containsExactly(1, 0);
    }
}
