package dev.lifecycle.spring.cluster;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.delivery.InboxStatus;
import dev.lifecycle.kafka.ClusterStatus;
import dev.lifecycle.kafka.KafkaCluster;
import dev.lifecycle.test.FakeTelegram;
import dev.lifecycle.testing.Postgres;
import dev.lifecycle.testing.Waits;
import dev.lifecycle.time.LifecycleClock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs nodes of {@link NodeApplication} on a real broker and PostgreSQL, with a new topic and database for each test. */
@Tag("slow")
abstract class ClusterFixture {

    static final int PARTITIONS = 12;

    private static final AtomicInteger BOTS = new AtomicInteger(1000);

    final int botId = BOTS.incrementAndGet();
    final String topic = "lifecycle.telegram." + botId;
    final String database = Postgres.shared().newDatabase();
    final FakeTelegram telegram = FakeTelegram.start(botId, "test_bot");

    private final List<Node> nodes = new CopyOnWriteArrayList<>();

    /** An application context in this JVM. */
    record Node(String name, ConfigurableApplicationContext context) {

        Bot bot() {
            return context.getBean(Bot.class);
        }

        NodeApplication handlers() {
            return context.getBean(NodeApplication.class);
        }

        ClusterStatus cluster() {
            return context.getBean(KafkaCluster.class).accounts().get(0);
        }

        Health health() {
            return context.getBean(ClusterHealthIndicator.class).health();
        }

        InboxStatus inbox() {
            return bot().accounts().get(0).inbox();
        }

        void stop() {
            context.close();
        }
    }

    /** Later ones win. */
    Map<String, Object> settings(String name, String... more) {
        Map<String, Object> settings = new LinkedHashMap<>();
        Stream.concat(
                        Stream.of(
                                "node=" + name,
                                "spring.main.banner-mode=off",
                                "spring.main.web-application-type=none",
                                "spring.datasource.url=" + database,
                                "spring.datasource.hikari.maximum-pool-size=3",
                                "spring.kafka.bootstrap-servers=" + Broker.address(),
                                "logging.level.org.apache.kafka=error",
                                "logging.level.kafka=error",
                                "logging.level.state.change.logger=error",
                                "server.address=127.0.0.1",
                                "server.port=0",
                                "lifecycle.cluster.enabled=true",
                                "lifecycle.telegram.token=" + telegram.token(),
                                "lifecycle.telegram.api-url=" + telegram.apiUrl(),
                                "lifecycle.telegram.rate-limit.enabled=false"),
                        Stream.of(more))
                .map(setting -> setting.split("=", 2))
                .forEach(pair -> settings.put(pair[0], pair[1]));
        return settings;
    }

    Node start(String name, String... more) {
        return start(LifecycleClock.system(), name, more);
    }

    Node start(LifecycleClock clock, String name, String... more) {
        var node = new Node(
                name,
                new SpringApplicationBuilder(NodeApplication.class)
                        .registerShutdownHook(false)
                        .initializers(context -> context.getBeanFactory().registerSingleton("clock", clock))
                        .properties(settings(name, more))
                        .run());
        nodes.add(node);
        return node;
    }

    /** Waits until the nodes have divided the partitions evenly, and each knows of the others. */
    static void awaitBalance(Node... all) {
        Waits.until(() -> Stream.of(all)
                .map(Node::cluster)
                .allMatch(
                        share -> share.partitions().size() == PARTITIONS / all.length && share.nodes() == all.length));
    }

    /** Says the text, and gives the chat's next reply. */
    String ask(long chat, String text) {
        int before = telegram.textsSentTo(chat).size();
        telegram.say(chat, text);
        Waits.until(() -> telegram.textsSentTo(chat).size() > before);
        return telegram.textsSentTo(chat).get(before);
    }

    /** A private chat that the node runs. */
    long chatOn(Node node) {
        return LongStream.range(1, 100)
                .filter(chat -> ask(chat, "/who").equals(node.name()))
                .findFirst()
                .orElseThrow();
    }

    @AfterEach
    void stopNodes() {
        nodes.stream().filter(node -> node.context().isActive()).forEach(node -> {
            node.handlers().release.countDown();
            node.stop();
        });
        telegram.close();
    }
}
