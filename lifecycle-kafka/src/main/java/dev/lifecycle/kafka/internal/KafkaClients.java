package dev.lifecycle.kafka.internal;

import dev.lifecycle.SetupException;
import dev.lifecycle.kafka.ClusterOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Makes Kafka's clients from the application's properties. Those that the delivery promises depend on are overridden.
 * Those that only suit a bot better than Kafka's defaults are set where the application has not set them.
 */
final class KafkaClients {

    /** Room for the largest update that a webhook takes. */
    static final int MAX_RECORD_BYTES = 2 << 20;

    /** How long a call on the broker may take before the broker counts as unreachable. */
    static final Duration CALL_TIMEOUT = Duration.ofSeconds(5);

    private final Map<String, Object> admin;
    private final Map<String, Object> producer;
    private final Map<String, Object> consumer;

    KafkaClients(ClusterOptions options) {
        this.admin = requireBroker(options.adminProperties());
        this.producer = requireBroker(options.producerProperties());
        this.consumer = requireBroker(options.consumerProperties());
    }

    private static Map<String, Object> requireBroker(Map<String, Object> settings) {
        Object servers = settings.get(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG);
        if (servers == null || servers.toString().isBlank()) {
            throw new SetupException(
                    "The cluster has no Kafka broker.",
                    "Name one with ClusterOptions.bootstrapServers, or in spring.kafka.bootstrap-servers.");
        }
        return settings;
    }

    Admin admin() {
        Map<String, Object> settings = copyOf(admin);
        settings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, (int) CALL_TIMEOUT.toMillis());
        settings.putIfAbsent(
                AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
                settings.get(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG));
        return Admin.create(settings);
    }

    Producer<byte[], byte[]> producer() {
        Map<String, Object> settings = copyOf(producer);
        settings.put(ProducerConfig.ACKS_CONFIG, "all");
        settings.remove(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        settings.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, 0);
        settings.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, CALL_TIMEOUT.toMillis());
        settings.putIfAbsent(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, MAX_RECORD_BYTES);
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    Consumer<byte[], byte[]> consumer(String group) {
        Map<String, Object> settings = copyOf(consumer);
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        // With group.protocol=consumer the broker decides these, and the client throws if they are set.
        if (!"consumer".equalsIgnoreCase(String.valueOf(settings.get(ConsumerConfig.GROUP_PROTOCOL_CONFIG)))) {
            settings.putIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
            settings.putIfAbsent(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 500);
            settings.putIfAbsent(
                    ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, CooperativeStickyAssignor.class.getName());
        }
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** The application's own clients have its client id, and two with one id would clash in JMX. */
    private static Map<String, Object> copyOf(Map<String, Object> settings) {
        Map<String, Object> copy = new HashMap<>(settings);
        copy.remove(AdminClientConfig.CLIENT_ID_CONFIG);
        return copy;
    }
}
