package dev.lifecycle.spring.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.telegram.TelegramAdapter;
import dev.lifecycle.telegram.client.ClientOptions;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class ClusterSetupTests extends ClusterFixture {

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(ClusterAutoConfiguration.class, ClusterHealthAutoConfiguration.class))
            .withClassLoader(new FilteredClassLoader("org.springframework.kafka", "org.apache.kafka"));

    @TempDir
    Path directory;

    @Test
    void withoutKafkaNothingChanges() {
        runner.run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(UpdatePipeline.Factory.class));
    }

    @Test
    void aClusterWithoutKafkaIsRefused() {
        runner.withPropertyValues("lifecycle.cluster.enabled=true")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("spring-boot-starter-kafka"));
    }

    @Test
    void aNodeInPlainJavaSharesTheWorkWithOneInSpring() throws InterruptedException {
        var adapter = new TelegramAdapter(ClientOptions.of(telegram.token()).apiUrl(telegram.apiUrl()));
        Plugin plugin = Plugin.named("main").onCommand("who", context -> "plain");
        var plain = new Thread(() -> PlainNode.run(Broker.address(), Postgres.dataSource(database), adapter, plugin));
        plain.start();
        try {
            assertThat(ask(1, "/who")).isEqualTo("plain");
            Node spring = start("spring");
            Waits.until(() -> spring.cluster().partitions().size() == PARTITIONS / 2);

            assertThat(LongStream.rangeClosed(2, 30).mapToObj(chat -> ask(chat, "/who")))
                    .containsOnly("plain", "spring");
        } finally {
            plain.interrupt();
            plain.join();
        }
    }

    @Test
    void localStorageIsRefused() {
        for (String backend : List.of("sqlite", "memory")) {
            assertThatThrownBy(() -> start(
                            "a", "lifecycle.storage.backend=" + backend, "lifecycle.storage.directory=" + directory))
                    .hasStackTraceContaining("need a storage that they share, but this bot's is " + backend);
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void valuesThatCannotWorkAreRefused() {
        assertThatThrownBy(() -> start("a", "lifecycle.cluster.partitions=0"))
                .hasStackTraceContaining("lifecycle.cluster.partitions is 0");
        assertThatThrownBy(() -> start("a", "lifecycle.cluster.topic-prefix=a/b"))
                .hasStackTraceContaining("lifecycle.cluster.topic-prefix is 'a/b'");
    }

    @Test
    void recordsThatTheInboxesHaveTakenAreDeletedFromTheTopic() throws Exception {
        Node node = start("a", "lifecycle.cluster.partitions=1");
        new Traffic(telegram, 5, 0).send(1).finish();
        node.stop();

        start("b", "lifecycle.cluster.partitions=1");

        var partition = new TopicPartition(topic, 0);
        try (Admin admin = Broker.admin()) {
            Waits.until(() -> admin.listOffsets(Map.of(partition, OffsetSpec.earliest()))
                            .partitionResult(partition)
                            .get()
                            .offset()
                    == 5);
        }
    }
}
