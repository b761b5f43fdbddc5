package dev.lifecycle.kafka;

import dev.lifecycle.SetupException;
import dev.lifecycle.kafka.internal.ClusterDefaults;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;

/**
 * What a {@link KafkaCluster} is created from. Each setter changes these options and returns them; the cluster reads
 * them once. A value out of range throws a {@link SetupException}.
 */
public final class ClusterOptions {

    private final Map<String, Object> common = new HashMap<>();
    private final Map<String, Object> admin = new HashMap<>();
    private final Map<String, Object> producer = new HashMap<>();
    private final Map<String, Object> consumer = new HashMap<>();
    private String topicPrefix = ClusterDefaults.TOPIC_PREFIX;
    private int partitions = ClusterDefaults.PARTITIONS;

    /** Sets the brokers to contact first, as {@code host:port} with commas between. Required, here or as a property. */
    public ClusterOptions bootstrapServers(String servers) {
        return clientProperties(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers));
    }

    /** Sets what the name of each account's topic and consumer group begins with; {@code lifecycle} by default. */
    public ClusterOptions topicPrefix(String value) {
        if (!value.matches("[A-Za-z0-9._-]{1,128}")) {
            throw new SetupException(
                    "lifecycle.cluster.topic-prefix is '" + value + "', which cannot begin a topic's name.",
                    "Set it to 1 to 128 of A-Z, a-z, 0-9, '.', '_' and '-'.");
        }
        topicPrefix = value;
        return this;
    }

    /** What the name of each account's topic and consumer group begins with. */
    public String topicPrefix() {
        return topicPrefix;
    }

    /** Sets how many partitions a new topic gets, from 1 to 512; 12 by default. No more nodes can share its work. */
    public ClusterOptions partitions(int value) {
        if (value < 1 || value > ClusterDefaults.MAX_PARTITIONS) {
            throw new SetupException(
                    "lifecycle.cluster.partitions is " + value + ".",
                    "Set it to a number from 1 to " + ClusterDefaults.MAX_PARTITIONS + ".");
        }
        partitions = value;
        return this;
    }

    /** How many partitions a new topic gets. */
    public int partitions() {
        return partitions;
    }

    /**
     * Adds Kafka properties for all clients, such as credentials. Those that the delivery promises depend on, such as
     * {@code acks} and {@code group.id}, are ignored.
     */
    public ClusterOptions clientProperties(Map<String, ?> properties) {
        common.putAll(properties);
        return this;
    }

    /** Adds Kafka properties for the admin client alone. They win over {@link #clientProperties}. */
    public ClusterOptions adminProperties(Map<String, ?> properties) {
        admin.putAll(properties);
        return this;
    }

    /** The admin client's properties, those of all clients included. */
    public Map<String, Object> adminProperties() {
        return withCommon(admin);
    }

    /** Adds Kafka properties for the producer alone. They win over {@link #clientProperties}. */
    public ClusterOptions producerProperties(Map<String, ?> properties) {
        producer.putAll(properties);
        return this;
    }

    /** The producer's properties, those of all clients included. */
    public Map<String, Object> producerProperties() {
        return withCommon(producer);
    }

    /** Adds Kafka properties for the consumer alone. They win over {@link #clientProperties}. */
    public ClusterOptions consumerProperties(Map<String, ?> properties) {
        consumer.putAll(properties);
        return this;
    }

    /** The consumer's properties, those of all clients included. */
    public Map<String, Object> consumerProperties() {
        return withCommon(consumer);
    }

    private Map<String, Object> withCommon(Map<String, Object> specific) {
        Map<String, Object> all = new HashMap<>(common);
        all.putAll(specific);
        return Collections.unmodifiableMap(all);
    }
}
