package dev.lifecycle.kafka.internal;

import static java.util.Objects.requireNonNull;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.store.ValueStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An account's topic, and the consumer group of the same name. Used by one thread. */
final class TopicAdmin implements AutoCloseable {

    private static final Logger log = LoggerFactory.getLogger(TopicAdmin.class);
    private static final String SPACE = "lifecycle cluster";
    private static final String PARTITIONS = "partitions";
    private static final int REPLICAS = 3;

    private record Replication(int replicas, int inSync) {}

    private final String name;
    private final Admin admin;
    private boolean purgeFailed;

    TopicAdmin(String name, Admin admin) {
        this.name = name;
        this.admin = admin;
    }

    /**
     * Creates the topic if need be, and tells over how many partitions chats are spread. That is fixed in the storage
     * by the first node, since a chat that moved to another partition would overtake itself.
     */
    int prepare(int wanted, ValueStore values) throws InterruptedException, ExecutionException {
        String recorded = values.get(SPACE, PARTITIONS);
        int found = partitionsOrCreate(recorded == null ? wanted : Integer.parseInt(recorded));
        int used = recorded == null ? Math.min(found, ClusterDefaults.MAX_PARTITIONS) : Integer.parseInt(recorded);
        requireAtLeast(used, found);
        if (recorded == null) {
            values.set(SPACE, PARTITIONS, Integer.toString(used));
        }
        if (used != found || used != wanted) {
            log.warn(
                    "Chats stay spread over {} partitions, which keeps them in order, though the topic {} has {} and "
                            + "lifecycle.cluster.partitions is {}. The manual's page on clusters tells how to change that.",
                    used,
                    name,
                    found,
                    wanted);
        }
        return used;
    }

    /** Proves that the broker answers and that the topic still has the partitions in use, and gives its id. */
    Uuid check(int used) throws InterruptedException, ExecutionException {
        TopicDescription topic = describe();
        requireAtLeast(used, topic.partitions().size());
        return Objects.requireNonNullElse(topic.topicId(), Uuid.ZERO_UUID);
    }

    /** How many nodes consume it; at least 1. */
    int nodes() throws InterruptedException, ExecutionException {
        try {
            var groups = admin.describeConsumerGroups(List.of(name)).all().get();
            return Math.max(1, requireNonNull(groups.get(name)).members().size());
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof GroupIdNotFoundException) {
                return 1;
            }
            throw failure;
        }
    }

    /** Deletes the records that the inboxes have taken, as the topic itself lets none expire. */
    void purge(Uuid topicId) throws InterruptedException {
        try {
            Map<TopicPartition, RecordsToDelete> taken = new HashMap<>();
            admin.listConsumerGroupOffsets(name)
                    .partitionsToOffsetAndMetadata()
                    .get()
                    .forEach((partition, committed) -> {
                        if (partition.topic().equals(name)
                                && committed != null
                                && StoredOffsets.belongsTo(topicId, committed)) {
                            taken.put(partition, RecordsToDelete.beforeOffset(committed.offset()));
                        }
                    });
            admin.deleteRecords(taken).all().get();
            purgeFailed = false;
        } catch (ExecutionException failure) {
            if (!purgeFailed) {
                log.warn("Could not delete the consumed records of {}, so it grows: {}", name, failure.getMessage());
            }
            purgeFailed = true;
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private TopicDescription describe() throws InterruptedException, ExecutionException {
        var topics = admin.describeTopics(List.of(name)).allTopicNames().get();
        return requireNonNull(topics.get(name));
    }

    private int partitionsOrCreate(int count) throws InterruptedException, ExecutionException {
        try {
            TopicDescription existing = describe();
            warnOfFewReplicas(existing);
            return existing.partitions().size();
        } catch (ExecutionException failure) {
            if (!(failure.getCause() instanceof UnknownTopicOrPartitionException)) {
                throw failure;
            }
        }
        try {
            NewTopic topic = replicated(count);
            admin.createTopics(List.of(topic)).all().get();
            log.info(
                    "Created the topic {} with {} partitions and {} replicas",
                    name,
                    count,
                    topic.replicationFactor() < 0 ? "the brokers' default number of" : topic.replicationFactor());
            return count;
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof TopicExistsException) {
                return describe().partitions().size();
            }
            throw failure;
        }
    }

    /**
     * The topic to create. Kafka's default of one replica would lose confirmed updates with a broker, so it is raised as far as the
     * brokers allow. Any other default is the operator's choice, and holds even while too few brokers are up for it.
     */
    private NewTopic replicated(int partitions) throws InterruptedException, ExecutionException {
        Map<String, String> settings = new HashMap<>(Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                "-1",
                TopicConfig.RETENTION_BYTES_CONFIG,
                "-1",
                TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
                Integer.toString(KafkaClients.MAX_RECORD_BYTES)));
        var byDefault = new NewTopic(name, Optional.of(partitions), Optional.empty()).configs(settings);
        int replicas = possibleReplicas();
        Replication ofBrokers = replicas < 2 ? null : replicationOf(byDefault);
        if (ofBrokers == null || ofBrokers.replicas() > 1) {
            return byDefault;
        }
        // One broker may be down, and with three each record is still on two.
        int inSync = Math.max(ofBrokers.inSync(), replicas - 1);
        settings.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(inSync));
        return new NewTopic(name, partitions, (short) replicas).configs(settings);
    }

    /** Brokers that are down count too, since Kafka assigns replicas to them and a topic keeps its number for good. */
    private int possibleReplicas() throws InterruptedException, ExecutionException {
        try {
            return possibleReplicas(new DescribeClusterOptions().includeFencedBrokers(true));
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof UnsupportedVersionException) {
                // Before Kafka 4.0, brokers list only those that are up.
                return possibleReplicas(new DescribeClusterOptions());
            }
            throw failure;
        }
    }

    private int possibleReplicas(DescribeClusterOptions brokers) throws InterruptedException, ExecutionException {
        return Math.min(REPLICAS, admin.describeCluster(brokers).nodes().get().size());
    }

    /** What the brokers would give the topic; null if they do not tell. */
    private @Nullable Replication replicationOf(NewTopic topic) throws InterruptedException, ExecutionException {
        CreateTopicsResult trial = admin.createTopics(List.of(topic), new CreateTopicsOptions().validateOnly(true));
        trial.all().get();
        try {
            ConfigEntry inSync = trial.config(name).get().get(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG);
            return new Replication(
                    trial.replicationFactor(name).get(), inSync == null ? 1 : Integer.parseInt(inSync.value()));
        } catch (ExecutionException untold) {
            log.warn(
                    "The brokers do not tell how many replicas {} gets by default, so it may get only one: {}",
                    name,
                    untold.getMessage());
            return null;
        }
    }

    private void warnOfFewReplicas(TopicDescription topic) throws InterruptedException, ExecutionException {
        int possible = possibleReplicas();
        int fewest = topic.partitions().stream()
                .mapToInt(partition -> partition.replicas().size())
                .min()
                .orElse(possible);
        if (fewest < possible) {
            log.warn(
                    "The topic {} has a replication factor of {}, though the brokers allow {}, so the loss of a broker can "
                            + "stop the bot or lose confirmed updates. Add replicas with kafka-reassign-partitions.sh.",
                    name,
                    fewest,
                    possible);
        }
    }

    private void requireAtLeast(int used, int found) {
        if (found < used) {
            throw new SetupException(
                    "The bot's chats are spread over %d partitions, but the topic %s has only %d."
                            .formatted(used, name, found),
                    "Give the topic " + used + " partitions.");
        }
    }
}
