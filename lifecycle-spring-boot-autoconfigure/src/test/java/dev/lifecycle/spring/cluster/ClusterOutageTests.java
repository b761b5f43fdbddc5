package dev.lifecycle.spring.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.test.ChatUser;
import dev.lifecycle.test.FakeSlack;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Status;

class ClusterOutageTests extends ClusterFixture {

    @Test
    void whileTheBrokerIsDownNothingIsConfirmedAndAllIsHandledAfterwards() {
        Node a = start("a");
        Node b = start("b");
        awaitBalance(a, b);
        var traffic = new Traffic(telegram, 30, 0).send(2);
        traffic.finish();
        Waits.until(() -> telegram.unconfirmed() == 0 && telegram.isPollParked());
        assertThat(a.health().getStatus()).isEqualTo(Status.UP);

        Broker.stop();
        try {
            traffic.send(10);
            Waits.until(() ->
                    Stream.of(a, b).allMatch(node -> node.health().getStatus().equals(Status.DOWN)));
            assertThat(a.health().getDetails().get("telegram").toString()).contains("problem");
            // For all that a node knows, it alone is cut off, and the others wait for its locks.
            Waits.until(() -> Stream.of(a, b)
                    .map(Node::cluster)
                    .allMatch(share -> !share.holdsLock() && share.partitions().isEmpty()));
            assertThat(telegram.unconfirmed()).isEqualTo(300);
            assertThat(telegram.sent()).hasSize(60);
        } finally {
            Broker.start();
        }

        traffic.finish();
        traffic.assertAnsweredOnceInOrder();
        Waits.until(() -> telegram.unconfirmed() == 0
                && Stream.of(a, b).allMatch(node -> node.health().getStatus().equals(Status.UP)));
    }

    @Test
    void allPartitionsGoOnWhenTheSessionThatHoldsTheirLocksIsCut() throws Exception {
        awaitBalance(start("a"));
        try (var traffic = new Traffic(telegram, 30, 10).keepSending();
                var connection = Postgres.dataSource(database).getConnection();
                var statement = connection.createStatement()) {
            traffic.awaitProgress();

            var cut = statement.executeQuery(
                    "SELECT pg_terminate_backend(pid) FROM (SELECT DISTINCT pid FROM pg_locks"
                            + " WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) AS holders");
            assertThat(cut.next()).isTrue();
            assertThat(cut.next()).as("a second session with locks").isFalse();

            traffic.awaitProgress();
            traffic.finish();
            traffic.assertAnsweredOnceInOrder();
        }
    }

    @Test
    void aNodeHasASocketToSlackOnlyWhileItHoldsTheLock() {
        try (FakeSlack slack = FakeSlack.start()) {
            String[] settings = Stream.concat(
                            slack.properties().entrySet().stream().map(Object::toString),
                            Stream.of("lifecycle.telegram.token="))
                    .toArray(String[]::new);
            Node a = start("a", settings);
            Node b = start("b", settings);
            awaitBalance(a, b);
            Waits.until(() -> slack.openSockets() == 1);

            Broker.stop();
            try {

                Waits.until(() -> slack.openSockets() == 0
                        && !a.cluster().holdsLock()
                        && !b.cluster().holdsLock());
            } finally {
                Broker.start();
            }

            // Slack gives a command one try, and the lock may move once more while the nodes rejoin.
            Waits.until(() -> {
                if (slack.isIdle()) {
                    slack.send(new ChatUser(7, "Ann", null, 7), "/who");
                }
                return !slack.calls("chat.postMessage").isEmpty();
            });
            Waits.until(() -> slack.openSockets() == 1);
            a.stop();
            b.stop();
        }
    }

    @Test
    void aRecordThatTheBrokerRefusesIsNotOvertakenByItsChat() throws Exception {
        try (Admin admin = Broker.admin()) {
            admin.createTopics(List.of(
                            new NewTopic(topic, PARTITIONS, (short) 1).configs(Map.of("max.message.bytes", "1000"))))
                    .all()
                    .get();
            telegram.say(1, "/work 0 0");
            telegram.say(1, "/work 1" + " ".repeat(2000) + "0");
            telegram.say(1, "/work 2 0");
            Node node = start("a");
            Waits.until(() -> String.valueOf(node.cluster().problem()).contains("RecordTooLarge"));
            assertThat(telegram.unconfirmed()).isEqualTo(3);

            var raise = new AlterConfigOp(new ConfigEntry("max.message.bytes", "100000"), AlterConfigOp.OpType.SET);
            admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(raise)))
                    .all()
                    .get();

            assertThat(telegram.awaitTexts(1, 3)).containsExactly("0 a false", "1 a false", "2 a false");
        }
    }
}
