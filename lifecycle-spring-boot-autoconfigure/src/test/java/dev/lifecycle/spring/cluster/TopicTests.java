package dev.lifecycle.spring.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.AdjustableClock;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class TopicTests extends ClusterFixture {

    private static final String ONE_PARTITION = "lifecycle.cluster.partitions=1";

    @AutoClose
    private final Admin admin = Broker.admin();

    @Test
    void recordsDoNotRunAgainWhenKafkaHasForgottenTheOffsets() throws Exception {
        Node first = start("a", ONE_PARTITION);
        answer(1, 3);
        first.stop();

        pauseForOverAWeek();
        start("b", ONE_PARTITION);

        assertThat(ask(1, "/who")).isEqualTo("b");
        assertThat(telegram.textsSentTo(1)).containsExactly("a", "a", "a", "b");
    }

    @Test
    void aRecordThatIsReadAgainAfterItsIdWasForgottenIsMarkedAsARepeat() throws Exception {
        Node first = start("a", ONE_PARTITION);
        assertThat(ask(1, "/work 1 0")).isEqualTo("1 a false");
        first.stop();
        // As after a kill between the inbox's commit and that of the offset.
        admin.deleteConsumerGroups(List.of(topic)).all().get();
        execute("DELETE FROM lifecycle_value WHERE space = 'lifecycle cluster offsets'");

        var later = new AdjustableClock();
        later.advance(Duration.ofHours(26));
        start(later, "b", ONE_PARTITION);

        assertThat(telegram.awaitTexts(1, 2)).containsExactly("1 a false", "1 b true");
    }

    @Test
    void offsetsThatOnlyKafkaHasAreUsedAndCopiedToTheDatabase() throws Exception {
        Node first = start("a", ONE_PARTITION);
        answer(1, 3);
        first.stop();
        execute("DELETE FROM lifecycle_value WHERE space = 'lifecycle cluster offsets'");
        execute("DELETE FROM lifecycle_seen");
        // The records must outlast this node, which would delete them at its start.
        change(new ConfigResource(ConfigResource.Type.TOPIC, topic), "cleanup.policy", "compact");
        Node idle = start("idle", ONE_PARTITION);
        Waits.until(() -> !idle.cluster().partitions().isEmpty());
        idle.stop();

        pauseForOverAWeek();
        start("b", ONE_PARTITION);

        assertThat(ask(1, "/who")).isEqualTo("b");
        assertThat(telegram.textsSentTo(1)).containsExactly("a", "a", "a", "b");
    }

    @Test
    void aTopicThatIsRecreatedWhileNoNodeRunsLosesNoRecord() throws Exception {
        Node first = start("a", ONE_PARTITION);
        answer(1, 3);
        first.stop();

        recreateTopic();
        writeRecordsThatFail(5);
        Node second = start("b", ONE_PARTITION);

        assertAllWereRead(second, 5);
    }

    @Test
    void aTopicThatIsRecreatedUnderARunningNodeLosesNoRecord() throws Exception {
        Node node = start("a", ONE_PARTITION);
        answer(1, 3);

        recreateTopic();
        writeRecordsThatFail(5);

        assertAllWereRead(node, 5);
        assertThat(ask(1, "/who")).isEqualTo("a");
    }

    @Test
    void aNewTopicWaitsForAsManyBrokersAsTheirDefaultReplicationNeeds() throws Exception {
        Broker.stop();
        Broker.start(Map.of("default.replication.factor", "2"));
        try {
            Node node = start("a", ONE_PARTITION);
            telegram.say(1, "/who");

            Waits.until(() -> node.cluster().problem() instanceof InvalidReplicationFactorException);
            assertThat(admin.listTopics().names().get()).doesNotContain(topic);
            assertThat(telegram.unconfirmed()).isEqualTo(1);
        } finally {
            Broker.stop();
            Broker.start();
        }

        assertThat(telegram.awaitTexts(1, 1)).containsExactly("a");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aNewTopicGetsAReplicaOnABrokerThatIsDownAndAnOldOneAWarning(@TempDir Path home, CapturedOutput output)
            throws Exception {
        runOnTheOnlyBroker();
        assertThat(output).doesNotContain("though the brokers allow");

        try (var second = Broker.join(2, home);
                var third = Broker.join(3, home)) {
            awaitBrokers(3);
            third.stop();
            Node warned = start("warned", ONE_PARTITION);
            Waits.until(() -> output.getAll().contains("replication factor of 1, though the brokers allow 3"));
            warned.stop();
            awaitBrokers(2);

            assertNewTopicHas(3, "2");
        }
    }

    @Test
    void aNewTopicKeepsTheBrokersMinimumOfReplicasInSync(@TempDir Path home) throws Exception {
        runOnTheOnlyBroker();

        try (var second = Broker.join(2, home)) {
            awaitBrokers(2);
            var brokers = new ConfigResource(ConfigResource.Type.BROKER, "");
            change(brokers, "min.insync.replicas", "2");
            try {
                assertNewTopicHas(2, "2");
            } finally {
                change(brokers, "min.insync.replicas", "1");
            }
        }
    }

    /** Has Kafka put its own topic on the broker that stays. */
    private void runOnTheOnlyBroker() {
        Node first = start("a", ONE_PARTITION);
        answer(1, 1);
        first.stop();
    }

    private void awaitBrokers(int up) {
        Waits.until(() -> admin.describeCluster().nodes().get().size() == up);
    }

    private void assertNewTopicHas(int replicas, String inSync) throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
        Node node = start("b", ONE_PARTITION);
        assertThat(ask(1, "/who")).isEqualTo("b");
        node.stop();

        var created = admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic);
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        var settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
        admin.deleteTopics(List.of(topic)).all().get();
        assertThat(created.partitions().get(0).replicas()).hasSize(replicas);
        assertThat(settings.get("min.insync.replicas").value()).isEqualTo(inSync);
    }

    private void answer(long chat, int updates) {
        IntStream.range(0, updates).forEach(each -> ask(chat, "/who"));
    }

    /** Kafka forgets the group and the inboxes forget the ids, while the topic still has the records. */
    private void pauseForOverAWeek() throws Exception {
        admin.deleteConsumerGroups(List.of(topic)).all().get();
        execute("DELETE FROM lifecycle_seen");
        var partition = new TopicPartition(topic, 0);
        var earliest = admin.listOffsets(Map.of(partition, OffsetSpec.earliest()));
        assertThat(earliest.partitionResult(partition).get().offset()).isZero();
    }

    private void change(ConfigResource resource, String setting, String value) throws Exception {
        var change = new AlterConfigOp(new ConfigEntry(setting, value), AlterConfigOp.OpType.SET);
        admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all().get();
    }

    private void recreateTopic() throws Exception {
        admin.deleteTopics(List.of(topic)).all().get();
        try {
            admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
        } catch (ExecutionException failure) {
            // A running node's producer can make the broker create it first.
            assertThat(failure).hasCauseInstanceOf(TopicExistsException.class);
        }
    }

    /** They are no updates, so each that is read shows among the failed updates, under its offset. */
    private void writeRecordsThatFail(int count) throws Exception {
        for (int i = 0; i < count; i++) {
            Broker.write(topic, 0, new byte[] {'{'});
        }
    }

    private static void assertAllWereRead(Node node, int count) {
        Waits.eventually(
                () -> assertThat(node.bot().failedUpdates("telegram", 10).get()).hasSize(count));
    }

    private void execute(String sql) throws SQLException {
        try (var connection = Postgres.dataSource(database).getConnection();
                var statement = connection.createStatement()) {
            statement.executeUpdate(sql);
        }
    }
}
