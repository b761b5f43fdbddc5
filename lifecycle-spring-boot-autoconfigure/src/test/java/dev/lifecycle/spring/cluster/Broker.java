package dev.lifecycle.spring.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lifecycle.testing.Ports;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/**
 * A KRaft broker on loopback, one for all tests of this JVM. It is the server that spring-kafka-test brings, started
 * without that library's wrapper, whose ports are open on every interface.
 */
public final class Broker {

    private static final Uuid CLUSTER_ID = Uuid.randomUuid();
    private static final String ADDRESS = freeAddress();
    private static final KafkaConfig CONFIG = format();
    private static KafkaRaftServer server;

    static {
        start();
    }

    private Broker() {}

    public static String address() {
        return ADDRESS;
    }

    public static Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", ADDRESS));
    }

    static void write(String topic, int partition, byte[] value) throws Exception {
        try (var producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", ADDRESS), new ByteArraySerializer(), new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>(topic, partition, null, value)).get();
        }
    }

    static void start() {
        start(Map.of());
    }

    static synchronized void start(Map<String, String> overrides) {
        var settings = new Properties();
        settings.putAll(CONFIG.originals());
        settings.putAll(overrides);
        server = new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
        server.startup();
    }

    static synchronized void stop() {
        server.shutdown();
        server.awaitShutdown();
    }

    /** A further broker. Closing it also takes it out of the cluster. */
    record Joined(int id, KafkaRaftServer server) implements AutoCloseable {

        /** Shuts it down, and leaves it registered. */
        void stop() {
            server.shutdown();
            server.awaitShutdown();
        }

        @Override
        public void close() throws InterruptedException, ExecutionException {
            stop();
            try (Admin admin = admin()) {
                admin.unregisterBroker(id).all().get();
            }
        }
    }

    /** Adds a further broker with that id. */
    static Joined join(int id, Path home) throws IOException {
        var settings = new Properties();
        settings.putAll(CONFIG.originals());
        settings.putAll(Map.of(
                "process.roles",
                "broker",
                "node.id",
                Integer.toString(id),
                "listeners",
                "PLAINTEXT://" + freeAddress(),
                "log.dirs",
                home.resolve("data" + id).toString(),
                "controlled.shutdown.enable",
                "false"));
        settings.remove("broker.id");
        var added = new KafkaRaftServer(format(settings, home), Time.SYSTEM);
        added.startup();
        return new Joined(id, added);
    }

    private static KafkaConfig format(Properties settings, Path home) throws IOException {
        Path file = home.resolve("server.properties");
        try (var out = Files.newOutputStream(file)) {
            settings.store(out, null);
        }
        String[] command = {"format", "--cluster-id=" + CLUSTER_ID, "--config=" + file};
        assertThat(StorageTool.execute(command, new PrintStream(OutputStream.nullOutputStream())))
                .isZero();
        return KafkaConfig.fromProps(settings, false);
    }

    private static KafkaConfig format() {
        for (String chatty : List.of("kafka", "org.apache.kafka", "state.change.logger")) {
            ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger(chatty))
                    .setLevel(ch.qos.logback.classic.Level.ERROR);
        }
        try {
            Path home = Files.createTempDirectory("lifecycle-kafka");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                stop();
                FileSystemUtils.deleteRecursively(home.toFile());
            }));
            String controller = freeAddress();
            var settings = new Properties();
            settings.putAll(Map.of(
                    "process.roles", "broker,controller",
                    "node.id", "1",
                    "listeners", "PLAINTEXT://" + ADDRESS + ",CONTROLLER://" + controller,
                    "controller.listener.names", "CONTROLLER",
                    "controller.quorum.voters", "1@" + controller,
                    "log.dirs", home.resolve("data").toString(),
                    "log.cleaner.dedupe.buffer.size", "2097152",
                    "offsets.topic.replication.factor", "1",
                    "offsets.topic.num.partitions", "1",
                    "group.initial.rebalance.delay.ms", "0"));
            return format(settings, home);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String freeAddress() {
        return "127.0.0.1:" + Ports.unused();
    }
}
