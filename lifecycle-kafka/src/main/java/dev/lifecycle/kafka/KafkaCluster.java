package dev.lifecycle.kafka;

import dev.lifecycle.SetupException;
import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.kafka.internal.DefaultKafkaCluster;
import java.util.List;

/**
 * This node's part in a cluster, whose nodes pass each account's updates through a Kafka topic and share its chats.
 * There is nothing to close: the Kafka clients start and stop with the bot. Thread-safe.
 */
public interface KafkaCluster {

    /**
     * Creates one. Kafka is first contacted when a bot starts.
     *
     * @throws SetupException if the options name no broker
     */
    static KafkaCluster create(ClusterOptions options) {
        return new DefaultKafkaCluster(options);
    }

    /**
     * Creates a bot as {@link Bot#create} does, whose updates pass through the cluster. Its storage must be the
     * PostgreSQL database that all nodes share; with any other, starting it throws a {@link SetupException}.
     */
    Bot createBot(BotOptions options);

    /** How each account that receives updates is doing on this node. Empty until a bot has started. */
    List<ClusterStatus> accounts();
}
