package dev.lifecycle.spring.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.queue.QueueState;
import dev.lifecycle.testing.ChildJvm;
import dev.lifecycle.testing.Waits;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class MembershipTests extends ClusterFixture {

    @TempDir
    Path directory;

    @Test
    void nodesJoinAndLeaveUnderLoadWithNothingLostRepeatedOrReordered() {
        Node a = start("a");
        Node b = start("b");
        awaitBalance(a, b);
        try (var traffic = new Traffic(telegram, 40, 30).keepSending()) {
            traffic.awaitProgress();

            Node c = start("c");
            awaitBalance(a, b, c);
            traffic.awaitProgress();
            assertThat(traffic.chatsOn("c")).isNotEmpty();
            assertThat(a.handlers().sweeps).as("runs on the lock's holder").hasPositiveValue();
            assertThat(List.of(b, c)).allMatch(node -> node.handlers().sweeps.get() == 0);

            a.stop();
            awaitBalance(b, c);
            traffic.awaitProgress();
            traffic.finish();

            traffic.assertAnsweredOnceInOrder();
            Waits.until(() -> b.handlers().sweeps.get() + c.handlers().sweeps.get() > 0);
            assertThat(List.of(b, c))
                    .filteredOn(node -> node.handlers().sweeps.get() > 0)
                    .hasSize(1);
        }
    }

    @Test
    void nothingIsLostWhenANodeIsKilledAndThenThePollingOne() {
        try (ChildJvm poller = launch("poller");
                var traffic = new Traffic(telegram, 40, 30)) {
            poller.runUntil(telegram::isPollParked);
            try (ChildJvm worker = launch("worker")) {
                Node survivor = start("survivor");
                worker.awaitLine("started ");
                Waits.until(() -> survivor.cluster().partitions().size() == PARTITIONS / 3);
                traffic.keepSending();
                Waits.until(() -> Stream.of("poller", "worker", "survivor")
                        .noneMatch(node -> traffic.chatsOn(node).isEmpty()));

                kill(worker, "worker", traffic);
                assertThat(survivor.cluster().holdsLock()).isFalse();
                kill(poller, "poller", traffic);
                traffic.finish();

                traffic.assertAnsweredInOrderWithRepeatsMarked();
                assertThat(survivor.cluster().holdsLock()).isTrue();
                System.out.printf(
                        "measured: %d repeats among %d updates after both kills%n",
                        traffic.repeats(), traffic.updates());
            }
        }
    }

    private static void kill(ChildJvm process, String name, Traffic traffic) {
        traffic.awaitProgress();
        int chats = traffic.chatsOn(name).size();
        long began = System.nanoTime();
        process.kill();
        Waits.until(() -> traffic.chatsOn(name).isEmpty());
        System.out.printf(
                "measured: the %d chats of the %s were taken over after %d ms%n",
                chats, name, (System.nanoTime() - began) / 1_000_000);
    }

    private ChildJvm launch(String name) {
        List<String> arguments = new ArrayList<>(List.of(
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                NodeApplication.class.getName()));
        settings(name).forEach((key, value) -> arguments.add("--" + key + "=" + value));
        return new ChildJvm(directory, arguments);
    }

    @Test
    void aSceneGoesOnAfterItsPartitionHasMoved() {
        Node a = start("a");
        Node b = start("b");
        awaitBalance(a, b);
        long chat = chatOn(b);
        assertThat(ask(chat, "/count")).isEqualTo("0 b");
        assertThat(ask(chat, "one")).isEqualTo("1 b");

        b.stop();

        assertThat(ask(chat, "two")).isEqualTo("2 a");
    }

    @Test
    void aSlowHandlerOnALeavingPollerHoldsUpNoOtherNode() throws InterruptedException {
        Node a = start("a", "spring.lifecycle.timeout-per-shutdown-phase=5m");
        Node b = start("b");
        awaitBalance(a, b);
        long slow = chatOn(a);
        long other = chatOn(b);
        telegram.say(slow, "/hang");
        a.handlers().stuck.acquire();

        CompletableFuture<Void> stopped = a.bot().stop();

        assertThat(ask(other, "/who")).isEqualTo("b");
        assertThat(stopped).isNotDone();
        a.handlers().release.countDown();
        stopped.join();
        assertThat(telegram.textsSentTo(slow)).endsWith("released on a");
        assertThat(ask(slow, "/who")).isEqualTo("b");
    }

    @Test
    void aHandlerThatOutlastsTheHandOverRunsAgainOnTheNextOwner() throws InterruptedException {
        Node a = start("a", "lifecycle.cluster.partitions=2", "lifecycle.bot.drain-timeout=500ms");
        LongStream.rangeClosed(1, 10).forEach(chat -> {
            telegram.say(chat, "/hang");
            telegram.say(chat, "/who");
        });
        a.handlers().stuck.acquire(10);

        Node b = start("b");
        Waits.until(() -> !telegram.sent().isEmpty());
        a.handlers().release.countDown();

        assertThat(LongStream.rangeClosed(1, 10)
                        .mapToObj(chat -> telegram.awaitTexts(chat, 2))
                        .collect(Collectors.toSet()))
                .containsExactlyInAnyOrder(List.of("released on a", "a"), List.of("released on b", "b"));
        assertThat(b.cluster().partitions()).hasSize(1);
    }

    @Test
    void whatASingleNodeLeavesInItsInboxRunsFirstAndTheLastNodeLeavesNothing() throws InterruptedException {
        Node single = start("single", "lifecycle.cluster.enabled=false", "lifecycle.bot.drain-timeout=500ms");
        telegram.say(1, "/hang");
        telegram.say(1, "/work 0 200");
        single.handlers().stuck.acquire();
        Waits.until(() -> single.inbox().stored() == 2);
        Node node = start("a");
        assertThat(node.inbox().state()).isEqualTo(QueueState.STANDING_BY);

        single.stop();
        telegram.say(1, "/who");

        assertThat(telegram.awaitTexts(1, 3)).containsExactly("released on a", "0 a false", "a");

        Node next = start("next", "lifecycle.cluster.enabled=false");
        assertThat(next.inbox().state()).isEqualTo(QueueState.STANDING_BY);
        IntStream.range(0, 50).forEach(number -> telegram.say(2, "/work " + number + " 20"));
        Waits.until(() -> telegram.unconfirmed() == 0);
        node.stop();

        assertThat(telegram.textsSentTo(2)).hasSize(50);
        assertThat(ask(2, "/who")).isEqualTo("next");
    }

    @Test
    void partitionsThatAreAddedStayUnusedSoThatNoChatOvertakesItself() throws Exception {
        Node first = start("a", "lifecycle.cluster.partitions=1");
        Waits.until(() -> first.cluster().problem() == null);
        first.stop();
        try (Admin admin = Broker.admin()) {
            admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(4)))
                    .all()
                    .get();
            start("b", "lifecycle.cluster.partitions=4");
            new Traffic(telegram, 20, 0).send(1).finish();

            Map<TopicPartition, OffsetSpec> ends = IntStream.range(0, 4)
                    .boxed()
                    .collect(Collectors.toMap(
                            number -> new TopicPartition(topic, number), number -> OffsetSpec.latest()));
            admin.listOffsets(ends)
                    .all()
                    .get()
                    .forEach((partition, end) ->
                            assertThat(end.offset()).isEqualTo(partition.partition() == 0 ? 20 : 0));
        }
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aSingleNodeWarnsOfWhatTheClusterHasLeftAndANodeStillRunsIt(CapturedOutput output) throws InterruptedException {
        Node node = start("a", "lifecycle.bot.drain-timeout=500ms");
        telegram.say(1, "/hang");
        telegram.say(1, "/who");
        node.handlers().stuck.acquire();
        Waits.until(() -> node.inbox().stored() == 2);
        node.stop();

        Node single = start("single", "lifecycle.cluster.enabled=false");
        Waits.until(() -> output.getAll().contains("A cluster has left 2 confirmed updates of telegram"));
        single.stop();
        start("b");

        assertThat(telegram.awaitTexts(1, 2)).containsExactly("released on b", "b");
    }
}
