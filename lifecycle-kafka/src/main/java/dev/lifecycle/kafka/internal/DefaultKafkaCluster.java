package dev.lifecycle.kafka.internal;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.internal.InboxParts;
import dev.lifecycle.bot.internal.UpdatePipeline;
import dev.lifecycle.bot.internal.runtime.DefaultBot;
import dev.lifecycle.kafka.ClusterOptions;
import dev.lifecycle.kafka.ClusterStatus;
import dev.lifecycle.kafka.KafkaCluster;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;

/** Gives each account of a bot a {@link KafkaPipeline}. Thread-safe. */
public final class DefaultKafkaCluster implements KafkaCluster, UpdatePipeline.Factory {

    private static final Pattern ESCAPED_IN_TOPIC = Pattern.compile("[^A-Za-z0-9.]");

    private final List<KafkaPipeline> pipelines = new CopyOnWriteArrayList<>();
    private final String topicPrefix;
    private final int partitions;
    private final KafkaClients clients;

    /** As {@link KafkaCluster#create}. */
    public DefaultKafkaCluster(ClusterOptions options) {
        this.topicPrefix = options.topicPrefix();
        this.partitions = options.partitions();
        this.clients = new KafkaClients(options);
    }

    @Override
    public Bot createBot(BotOptions options) {
        return DefaultBot.create(options, null, this);
    }

    @Override
    public List<ClusterStatus> accounts() {
        return pipelines.stream().map(KafkaPipeline::describe).toList();
    }

    @Override
    public UpdatePipeline create(InboxParts parts) {
        var pipeline = new KafkaPipeline(parts, topicOf(parts.adapter()), partitions, clients);
        pipelines.add(pipeline);
        return pipeline;
    }

    /** A character that a topic's name cannot hold is written as its code, so that no two accounts get one name. */
    private String topicOf(Adapter adapter) {
        return topicPrefix + "."
                + ESCAPED_IN_TOPIC
                        .matcher(adapter.platform() + "." + adapter.accountId())
                        .replaceAll(
                                other -> "-" + Integer.toHexString(other.group().codePointAt(0)) + "-");
    }
}
