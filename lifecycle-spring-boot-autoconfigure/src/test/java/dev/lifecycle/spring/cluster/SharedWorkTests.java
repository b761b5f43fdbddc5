package dev.lifecycle.spring.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.bot.delivery.Outcome;
import dev.lifecycle.bot.handler.Middleware;
import dev.lifecycle.bot.message.Reply;
import dev.lifecycle.queue.FailedEntry;
import dev.lifecycle.test.ApiCall;
import dev.lifecycle.testing.Logs;
import dev.lifecycle.testing.Waits;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.Bean;

class SharedWorkTests extends ClusterFixture {

    @Test
    void threeNodesSharePolledUpdatesAndKeepEachChatInOrder() {
        Node[] nodes = {start("a"), start("b"), start("c")};
        awaitBalance(nodes);

        assertTwentyThousandAreShared(nodes);
        assertThat(nodes).filteredOn(node -> node.cluster().holdsLock()).hasSize(1);
    }

    @Test
    void threeNodesSharePostedUpdatesAndKeepEachChatInOrder() {
        try (var balancer = new LoadBalancer()) {
            Node[] nodes = Stream.of("a", "b", "c")
                    .map(name -> start(
                            name,
                            "spring.main.web-application-type=servlet",
                            "lifecycle.telegram.webhook.url=http://127.0.0.1:" + balancer.port() + "/hook"))
                    .toArray(Node[]::new);
            for (Node node : nodes) {
                balancer.add(node.context().getEnvironment().getRequiredProperty("local.server.port", Integer.class));
                Waits.until(() -> node.bot().accounts().get(0).online());
            }
            awaitBalance(nodes);

            assertTwentyThousandAreShared(nodes);
            assertThat(balancer.connections()).isGreaterThanOrEqualTo(nodes.length);
            assertThat(telegram.calls("getUpdates")).isEmpty();
        }
    }

    @Test
    void aBroadcastThatBothNodesStartIsSentOnceAndOutlastsItsSender() {
        Node first = start("a", "lifecycle.telegram.rate-limit.enabled=true");
        Node second = start("b", "lifecycle.telegram.rate-limit.enabled=true");
        awaitBalance(first, second);

        Stream.of(first, second)
                .parallel()
                .forEach(node ->
                        node.bot().broadcasts().start("sale", LongStream.rangeClosed(1, 200), Reply.text("news")));
        Waits.until(() -> telegram.sent().size() >= 50);
        Node sender = first.cluster().holdsLock() ? first : second;
        Node other = sender.equals(first) ? second : first;
        sender.stop();

        Waits.until(() -> other.bot().broadcasts().status("sale").orElseThrow().remaining() == 0);
        assertThat(telegram.sent()).hasSize(200).extracting(ApiCall::chatId).doesNotHaveDuplicates();
    }

    private void assertTwentyThousandAreShared(Node... nodes) {
        var traffic = new Traffic(telegram, 500, 0).send(40);
        traffic.finish();

        traffic.assertAnsweredOnceInOrder();
        assertThat(traffic.nodes()).containsExactlyInAnyOrder("a", "b", "c");
        Waits.eventually(() -> {
            assertThat(telegram.unconfirmed()).isZero();
            assertThat(Stream.of(nodes)
                            .mapToLong(node -> node.inbox().outcomes().get(Outcome.HANDLED))
                            .sum())
                    .isEqualTo(20_000);
            assertThat(nodes)
                    .allMatch(
                            node -> node.inbox().stored() == 0 && node.cluster().lag() == 0);
        });
    }

    @Test
    void aStuckChatHoldsUpNoOtherOfItsPartitionAndOffsetsMoveOn() throws Exception {
        Node node = start("a", "lifecycle.cluster.partitions=1", "lifecycle.bot.queue-capacity=40");
        telegram.say(1000, "/hang");
        IntStream.range(0, 200).forEach(each -> telegram.say(1000, "/who"));
        node.handlers().stuck.acquire();

        var others = new Traffic(telegram, 20, 0).send(10);
        others.finish();

        others.assertAnsweredOnceInOrder();
        assertThat(telegram.textsSentTo(1000)).isEmpty();
        assertThat(node.inbox().inMemory()).isLessThanOrEqualTo(40);
        try (Admin admin = Broker.admin()) {
            Waits.eventually(() -> assertThat(admin.listConsumerGroupOffsets(topic)
                            .partitionsToOffsetAndMetadata()
                            .get()
                            .values())
                    .extracting(OffsetAndMetadata::offset)
                    .containsExactly(401L));
        }
        node.handlers().release.countDown();
        assertThat(telegram.awaitTexts(1000, 201)).startsWith("released on a");
    }

    @Test
    void aRecordThatCannotBeReadIsReportedAndPassedOver() throws Exception {
        Node node = start("a", "lifecycle.cluster.partitions=1");
        Waits.until(() -> node.cluster().problem() == null);
        try (var logs = new Logs()) {
            Broker.write(topic, 0, new byte[] {0, (byte) 0xff, '{'});
            Broker.write(topic, 0, null);

            assertThat(ask(1, "/who")).isEqualTo("a");
            Waits.eventually(
                    () -> assertThat(node.bot().failedUpdates("telegram", 10).get())
                            .extracting(FailedEntry::id)
                            .containsExactlyInAnyOrder("record-0-0", "record-0-1"));
            assertThat(logs.containing("Could not handle update record-0-0")).hasSize(1);
        }
    }

    @Test
    void cancellingAndReplayingReachTheNodeThatRunsTheChat() throws Exception {
        Node poller = start("a");
        Node other = start("b");
        awaitBalance(poller, other);
        long chat = chatOn(other);

        telegram.say(chat, "/hang");
        other.handlers().stuck.acquire();
        assertThat(ask(chat, "/cancel")).isEqualTo("cancelled true");

        String id = Long.toString(telegram.say(chat, "/fragile"));
        Waits.eventually(
                () -> assertThat(poller.bot().failedUpdates("telegram", 10).get())
                        .extracting(FailedEntry::id)
                        .containsExactly(id));
        other.handlers().repaired = true;
        assertThat(poller.bot().replay("telegram", "unknown").get()).isFalse();
        assertThat(poller.bot().replay("telegram", id).get()).isTrue();
        Waits.until(() -> telegram.textsSentTo(chat).contains("works"));
        assertThat(poller.bot().failedUpdates("telegram", 10).get()).isEmpty();
    }

    @Test
    void theNodesTogetherKeepToTheOverallFloodLimit() {
        String paced = "lifecycle.telegram.rate-limit.enabled=true";
        awaitBalance(start("a", paced), start("b", paced));
        long began = System.nanoTime();

        new Traffic(telegram, 420, 0).send(1).finish();

        // Replies may come in a burst of 300, which the nodes share too.
        double allowed = 300 + 30 * (System.nanoTime() - began) / 1e9;
        assertThat((double) telegram.sent().size()).isLessThanOrEqualTo(allowed);
    }

    @Test
    void theStepsOfAUsersSceneNeverOverlapAcrossNodes() {
        Node a = start("a");
        Node b = start("b");
        awaitBalance(a, b);
        ask(7, "/count");
        // An inbox's status is sure to count an update only once it has taken the next.
        ask(7, "/who");
        Waits.until(() -> a.inbox().stored() + b.inbox().stored() == 0);

        IntStream.range(0, 60).forEach(each -> telegram.say(-1 - each % 20, 7, "more"));

        Waits.until(() -> telegram.sent().size() == 62);
        List<String[]> replies = LongStream.rangeClosed(-20, -1)
                .boxed()
                .flatMap(chat -> telegram.textsSentTo(chat).stream())
                .map(text -> text.split(" "))
                .toList();
        assertThat(replies.stream()
                        .map(words -> Integer.valueOf(words[0]))
                        .sorted()
                        .toList())
                .isEqualTo(IntStream.rangeClosed(1, 60).boxed().toList());
        assertThat(replies).extracting(words -> words[1]).contains("a", "b");
    }

    @Test
    void aSessionExpiresOnceOnTheNodeThatRunsItsChat() {
        Node a = start("a");
        Node b = start("b");
        awaitBalance(a, b);

        for (Node node : List.of(a, b)) {
            long chat = chatOn(node);
            assertThat(ask(chat, "/hurry")).isEqualTo("expired on " + node.name());
            assertThat(ask(chat, "/who")).isEqualTo(node.name());
        }
    }

    static class Limited {
        @Bean
        Middleware limit() {
            return Middleware.rateLimit(4, Duration.ofDays(1));
        }
    }

    @Test
    void aSlowUpdateDoesNotLowerTheCountOfARateLimit() throws InterruptedException {
        String limited = "spring.main.sources=" + Limited.class.getName();
        Node first = start("a", limited);
        telegram.say(-1, 7, "/hang");
        first.handlers().stuck.acquire();
        for (long group = -2; group >= -4; group--) {
            telegram.say(group, 7, "/who");
            telegram.awaitTexts(group, 1);
        }
        Waits.until(() -> first.inbox().stored() == 1);
        first.handlers().release.countDown();
        telegram.awaitTexts(-1, 1);
        first.stop();

        start("b", limited);

        assertThat(ask(7, "/who")).startsWith("Too many requests");
    }
}
