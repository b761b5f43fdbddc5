package dev.lifecycle.spring.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.store.Storage;
import dev.lifecycle.queue.QueueState;
import dev.lifecycle.spring.LifecycleHandler;
import dev.lifecycle.spring.bot.BotApplicationFixture;
import dev.lifecycle.testing.Postgres;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class StorageChoiceTests extends BotApplicationFixture {

    private String backendOf(SpringApplicationBuilder application, String... properties) {
        try (var context = run(application, properties)) {
            assertThat(ask("/echo up")).isEqualTo("up");
            return context.getBean(Storage.class).backend();
        }
    }

    @Test
    void theDefaultIsAnExistingFileElsePostgresElseANewFile() {
        String postgres = Postgres.shared().newDatabase();

        assertThat(backendOf(applicationOn(postgres, Echo.class))).isEqualTo("datasource");
        assertThat(directory).isEmptyDirectory();
        assertThat(backendOf(applicationOn("jdbc:sqlite::memory:", Echo.class))).isEqualTo("sqlite");
        assertThat(backendOf(applicationOn(postgres, Echo.class))).isEqualTo("sqlite");
        assertThat(backendOf(applicationOn(postgres, Echo.class), "lifecycle.storage.backend=datasource"))
                .isEqualTo("datasource");
    }

    static class Ledger {
        @LifecycleHandler(value = "paid", durable = true)
        void book(String order) {}
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void anExistingFileTakesNoDurableEventsFromPostgresUnlessChosen(CapturedOutput output) {
        String postgres = Postgres.shared().newDatabase();
        assertThat(backendOf(applicationOn("jdbc:sqlite::memory:", Echo.class, Ledger.class)))
                .isEqualTo("sqlite");
        assertThat(output).doesNotContain("has PostgreSQL");

        assertThat(backendOf(applicationOn(postgres, Echo.class))).isEqualTo("sqlite");
        assertThat(output).contains("messages cannot be part of the application's transactions");
        assertThatThrownBy(() -> run(applicationOn(postgres, Echo.class, Ledger.class)))
                .rootCause()
                .hasMessageContainingAll("lifecycle.db", "durable events", "lifecycle.storage.backend=sqlite");
        assertThat(backendOf(applicationOn(postgres, Echo.class, Ledger.class), "lifecycle.storage.backend=sqlite"))
                .isEqualTo("sqlite");
    }

    @Test
    void anExistingFileTakesNoDurableEventsFromAPostgresThatIsDown() {
        assertThat(backendOf(application(Echo.class))).isEqualTo("sqlite");

        try (Postgres postgres = Postgres.launch()) {
            String url = postgres.newDatabase();
            postgres.stop();
            assertThatThrownBy(() -> run(applicationOn(url, Echo.class, Ledger.class)))
                    .rootCause()
                    .hasMessageContaining("lifecycle.storage.backend=sqlite");
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aPostgresUrlThatNoDataSourceUsesIsPointedOut(CapturedOutput output) {
        String url = "spring.datasource.url=" + Postgres.shared().newDatabase();

        assertThat(backendOf(application(Echo.class), url)).isEqualTo("sqlite");
        assertThat(output).contains("Add spring-boot-starter-jdbc");
    }

    @Test
    void aLimitOnFailuresThatWouldKeepNoneIsRefused() {
        for (String limit : List.of("lifecycle.storage.failed-limit", "lifecycle.storage.failed-retention")) {
            assertThatThrownBy(() -> run(application(Echo.class), limit + "=0"))
                    .rootCause()
                    .hasMessageContaining(limit);
        }
    }

    @Test
    void anUnreachablePostgresIsWaitedForAndNeverReplacedByAFile() {
        try (Postgres postgres = Postgres.launch()) {
            String url = postgres.newDatabase();
            postgres.stop();
            var context = run(applicationOn(url, Echo.class), "lifecycle.storage.cooldown=200ms");
            assertThat(context.getBean(Bot.class).accounts().get(0).inbox().state())
                    .isNotEqualTo(QueueState.ACTIVE);

            postgres.start();

            assertThat(ask("/echo up")).isEqualTo("up");
            assertThat(directory).isEmptyDirectory();
            context.close();
        }
    }

    @Test
    void thePropertiesChooseTheSchemaAndWhoCreatesIt() {
        String url = Postgres.shared().newDatabase();
        String schema = "lifecycle.storage.schema=bot";
        String never = "lifecycle.storage.initialize-schema=never";

        assertThatThrownBy(() -> run(applicationOn(url, Echo.class), schema, never))
                .rootCause()
                .hasMessageContainingAll("none of its tables in the schema bot", "V1__lifecycle_tables.sql");
        assertThat(backendOf(applicationOn(url, Echo.class), schema)).isEqualTo("datasource");
        assertThat(backendOf(applicationOn(url, Echo.class), schema, never)).isEqualTo("datasource");
        assertThatThrownBy(() -> run(applicationOn(url, Echo.class), never))
                .rootCause()
                .hasMessageContaining("none of its tables");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void memoryWritesNoFile() {
        assertThat(backendOf(application(Echo.class), "lifecycle.storage.backend=memory"))
                .isEqualTo("memory");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aDataSourceThatIsNotPostgresIsRefusedWhenAskedFor() {
        assertThatThrownBy(() ->
                        run(applicationOn("jdbc:sqlite::memory:", Echo.class), "lifecycle.storage.backend=datasource"))
                .rootCause()
                .hasMessageContaining("needs PostgreSQL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kubernetes", "heroku", "cloud_foundry", "aws_ecs"})
    void whereContainersAreReplacedAFileNeedsAChosenDirectory(String name) {
        String platform = "spring.main.cloud-platform=" + name;

        assertThatThrownBy(() -> run(application(Echo.class), platform, "lifecycle.storage.directory="))
                .rootCause()
                .hasMessageContainingAll("vanish at the next deploy", "lifecycle.storage.directory");
        assertThat(backendOf(application(Echo.class), platform)).isEqualTo("sqlite");
    }
}
