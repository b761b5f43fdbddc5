package dev.lifecycle.spring.cluster;

import dev.lifecycle.bot.Bot;
import dev.lifecycle.bot.BotOptions;
import dev.lifecycle.bot.adapter.Adapter;
import dev.lifecycle.bot.handler.Plugin;
import dev.lifecycle.kafka.ClusterOptions;
import dev.lifecycle.kafka.KafkaCluster;
import dev.lifecycle.storage.Storages;
import javax.sql.DataSource;

/** A node of a cluster with no Spring. */
final class PlainNode {

    private PlainNode() {}

    static void run(String brokers, DataSource postgres, Adapter telegram, Plugin plugin) {
        KafkaCluster cluster = KafkaCluster.create(new ClusterOptions().bootstrapServers(brokers));

        var options = new BotOptions().adapter(telegram).storage(Storages.postgres(postgres));
        try (Bot bot = cluster.createBot(options)) {
            bot.addPlugins(plugin).run();
        }
    }
}
